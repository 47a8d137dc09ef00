package io.kubedyn.benchmarks;

import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * One measurement. The requests are those that the server logged.
 *
 * @param peakMegabytes the process's largest resident size so far; 0 where there is no /proc
 */
record Sample(double seconds, long requests, long writes, long discoveries, long peakMegabytes) {
  private static final Set<String> READS = Set.of("get", "list", "watch");

  static Sample of(Duration time, RequestLog log, long peakMegabytes) {
    // The harness itself acts as another user.
    List<LoggedRequest> sent =
        log.entries().stream()
            .filter(request -> request.user().equals(ControlPlane.ADMIN_USER))
            .toList();
    return new Sample(
        time.toNanos() / 1e9,
        sent.size(),
        sent.stream().filter(request -> !READS.contains(request.verb())).count(),
        sent.stream().filter(request -> request.resource().isEmpty()).count(),
        peakMegabytes);
  }

  /** The median of each figure. */
  static Sample median(List<Sample> all) {
    return new Sample(
        median(all, Sample::seconds),
        Math.round(median(all, Sample::requests)),
        Math.round(median(all, Sample::writes)),
        Math.round(median(all, Sample::discoveries)),
        Math.round(median(all, Sample::peakMegabytes)));
  }

  private static double median(List<Sample> all, ToDoubleFunction<Sample> figure) {
    double[] sorted = all.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
