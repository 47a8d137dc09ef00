package io.kubedyn.testkit;

import java.util.Objects;
import javax.annotation.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives JUnit 5 constructors, lifecycle methods and tests a {@link ControlPlane} parameter. It is
 * started on first use, shared by the whole test run and closed at its end. If it cannot start, the
 * tests fail; they are never skipped.
 *
 * <pre><code>
 * &#64;ExtendWith(ControlPlaneExtension.class)
 * class ShopIT {
 *   &#64;Test
 *   void installs(ControlPlane plane) { ... }
 * }
 * </code></pre>
 */
public final class ControlPlaneExtension implements ParameterResolver {
  private static final ExtensionContext.Namespace PLANES =
      ExtensionContext.Namespace.create(ControlPlaneExtension.class);

  private final @Nullable ControlPlane.Builder own;

  /** The extension for the shared control plane. */
  public ControlPlaneExtension() {
    this.own = null;
  }

  private ControlPlaneExtension(ControlPlane.Builder own) {
    this.own = own;
  }

  /**
   * Gives a class a control plane of its own, closed after its last test. Use it in place of {@code
   * ExtendWith}:
   *
   * <pre><code>
   * &#64;RegisterExtension static final ControlPlaneExtension PLANE = ControlPlaneExtension.fresh();
   * </code></pre>
   */
  public static ControlPlaneExtension fresh() {
    return fresh(ControlPlane.builder());
  }

  /** As {@link #fresh()}, with options. */
  public static ControlPlaneExtension fresh(ControlPlane.Builder builder) {
    return new ControlPlaneExtension(Objects.requireNonNull(builder, "builder"));
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == ControlPlane.class;
  }

  @Override
  public ControlPlane resolveParameter(ParameterContext parameter, ExtensionContext context) {
    ControlPlane.Builder builder = own == null ? ControlPlane.builder() : own;
    ExtensionContext owner = own == null ? context.getRoot() : outermostClass(context);
    Object key = own == null ? ControlPlane.class : this;
    // JUnit closes what a context stores when that context ends.
    return owner
        .getStore(PLANES)
        .getOrComputeIfAbsent(key, unused -> builder.start(), ControlPlane.class);
  }

  private static ExtensionContext outermostClass(ExtensionContext context) {
    return context
        .getParent()
        .filter(parent -> parent.getTestClass().isPresent())
        .map(ControlPlaneExtension::outermostClass)
        .orElse(context);
  }
}
