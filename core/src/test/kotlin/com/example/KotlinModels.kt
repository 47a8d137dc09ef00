package com.example

internal data class Shop(val spec: ShopSpec)

internal data class ShopSpec(val image: String, val replicas: Int = 3, val hosts: List<String> = listOf("www"))

internal data class Defaulted(val spec: DefaultedSpec = DefaultedSpec())

internal data class DefaultedSpec(val image: String = "web", val replicas: Int = 3)
