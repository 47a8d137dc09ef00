<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.kubedyn</groupId>
    <artifactId>kubedyn-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>kubedyn-apply</artifactId>
  <name>kubedyn-apply</name>
  <description>The front door: apply any bundle to any cluster.</description>

  <properties>
    <module.name>io.kubedyn.apply</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.kubedyn</groupId>
      <artifactId>kubedyn-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.kubedyn</groupId>
      <artifactId>kubedyn-discovery</artifactId>
    </dependency>
    <dependency>
      <groupId>io.kubedyn</groupId>
      <artifactId>kubedyn-wait</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.java-diff-utils</groupId>
      <artifactId>java-diff-utils</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <groupId>io.kubedyn</groupId>
      <artifactId>kubedyn-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>mockwebserver3</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
