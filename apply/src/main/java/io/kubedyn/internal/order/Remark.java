package io.kubedyn.internal.order;

import io.kubedyn.core.KubeObject;

/** An object, and something to say about it. */
public record Remark(KubeObject object, String text) {}
