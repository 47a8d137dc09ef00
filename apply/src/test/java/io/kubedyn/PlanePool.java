package io.kubedyn;

import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.PodRule;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Lends each test class a control plane until its last test ends, as a {@link ControlPlane}
 * parameter. A plane is started only when none is free, since that takes seconds of processor time.
 *
 * <p>Classes that run at once cannot share one. Many tests count requests or read all kinds, and
 * would meet the others' requests, new CRDs and broken APIServices.
 */
public final class PlanePool implements ParameterResolver {
  private static final ExtensionContext.Namespace STORE =
      ExtensionContext.Namespace.create(PlanePool.class);

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == ControlPlane.class || type == DirectReads.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    // JUnit closes what a context stores when that context ends.
    boolean nodes = context.getRequiredTestClass().isAnnotationPresent(WithNodes.class);
    FreePlanes free =
        context
            .getRoot()
            .getStore(STORE)
            .getOrComputeIfAbsent(nodes, FreePlanes::new, FreePlanes.class);
    Loan loan =
        outermostClass(context)
            .getStore(STORE)
            .getOrComputeIfAbsent(Loan.class, unused -> free.lend(), Loan.class);
    return parameter.getParameter().getType() == ControlPlane.class ? loan.plane() : loan.reads();
  }

  private static ExtensionContext outermostClass(ExtensionContext context) {
    return context
        .getParent()
        .filter(parent -> parent.getTestClass().isPresent())
        .map(PlanePool::outermostClass)
        .orElse(context);
  }

  private static final class FreePlanes implements AutoCloseable {
    private final Deque<Loan> ended = new ConcurrentLinkedDeque<>();

    private final boolean nodes;

    FreePlanes(boolean nodes) {
      this.nodes = nodes;
    }

    Loan lend() {
      Loan last = ended.poll();
      if (last != null) {
        return last;
      }
      ControlPlane plane = ControlPlane.builder().nodes(nodes ? 2 : 0).start();
      if (nodes) {
        plane.nodes().add(PodRule.forImage("fail").exitingWith(1));
        plane.nodes().add(PodRule.forImage("stuck").neverReady());
      }
      return new Loan(this, plane, new DirectReads(plane));
    }

    @Override
    public void close() {
      ended.forEach(loan -> loan.plane().close());
    }
  }

  private record Loan(FreePlanes lender, ControlPlane plane, DirectReads reads)
      implements AutoCloseable {
    /** A plane that is left broken fails the class that had it, and is not lent again. */
    @Override
    public void close() {
      try {
        reads.awaitCustomKinds();
      } catch (RuntimeException e) {
        plane.close();
        throw e;
      }
      lender.ended.add(this);
    }
  }
}
