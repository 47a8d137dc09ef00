package io.kubedyn.benchmarks;

import io.kubedyn.testkit.ControlPlane;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/** What the test kit's nodes add to its start, and how quickly they run pods. */
final class NodeSpeed {
  private static final int PODS = 500;

  private NodeSpeed() {}

  static void run(Series series) {
    var unused = secondsToStart(2); // The first start also loads classes.
    series
        .results()
        .add(
            new Results.Figure(
                "seconds that nodes add to the start",
                median(series, () -> secondsToStart(2) - secondsToStart(0))));
    series
        .results()
        .add(
            new Results.Figure(
                "seconds until " + PODS + " pods are ready",
                median(series, NodeSpeed::secondsToRun)));
  }

  private static double secondsToStart(int nodes) {
    long start = System.nanoTime();
    try (ControlPlane unused = ControlPlane.builder().nodes(nodes).start()) {
      return (System.nanoTime() - start) / 1e9;
    }
  }

  private static double secondsToRun() {
    try (ControlPlane plane = ControlPlane.builder().nodes(2).start()) {
      long start = System.nanoTime();
      plane.kubectl("create", "deployment", "web", "--image=web", "--replicas=" + PODS);
      plane.kubectl("rollout", "status", "deployment/web");
      return (System.nanoTime() - start) / 1e9;
    }
  }

  private static double median(Series series, DoubleSupplier run) {
    return DoubleStream.generate(run)
        .limit(series.runs())
        .sorted()
        .skip(series.runs() / 2)
        .findFirst()
        .orElseThrow();
  }
}
