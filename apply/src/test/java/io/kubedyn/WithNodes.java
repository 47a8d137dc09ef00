package io.kubedyn;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Has {@link PlanePool} lend a class a control plane with nodes. On them, the image "fail" fails,
 * and "stuck" never becomes ready.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface WithNodes {}
