package io.kubedyn.benchmarks;

import static java.util.stream.Collectors.joining;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.benchmarks.clients.ListedKind;
import io.kubedyn.testkit.RequestLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** kubectl as a contender. Its discovery cache lasts from run to run, as a user's does. */
final class Kubectl {

  private Kubectl() {}

  static Sample run(Lab lab, Job job, long objects) throws IOException, InterruptedException {
    RequestLog log = lab.plane.requests();
    long start = System.nanoTime();
    try (Child child = start(lab, job)) {
      int lines = child.finish().size();
      if (!child.succeeded() || lines != objects) {
        throw new IOException(
            "kubectl dealt with " + lines + " objects of " + objects + ": " + child.errors());
      }
      return Sample.of(Duration.ofNanos(System.nanoTime() - start), log, child.peakMegabytes());
    }
  }

  private static Child start(Lab lab, Job job) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(lab.plane.kubectlPath().toString(), "--kubeconfig=" + job.kubeconfig()));
    if (job.verb() != Job.Verb.SWEEP) {
      command.add("--namespace=" + job.subject());
    }
    command.addAll(
        switch (job.verb()) {
          case APPLY ->
              List.of(
                  "apply",
                  "--server-side",
                  "--field-manager=bench",
                  "--recursive",
                  "-f",
                  job.argument());
          case GET -> List.of("get", "configmap", job.argument(), "-o=name");

          case SWEEP ->
              List.of("get", kinds(Path.of(job.argument())), "-A", "-l", job.subject(), "-o=name");

          case STREAM -> List.of("get", "configmaps", "-l", ConfigMaps.LABEL, "-o=name");
          default -> throw new IllegalArgumentException("kubectl cannot " + job.verb());
        });
    return new Child(command, lab.folder);
  }

  private static String kinds(Path file) throws IOException {
    return ListedKind.read(file).stream()
        .map(kind -> kind.group().isEmpty() ? kind.plural() : kind.plural() + "." + kind.group())
        .collect(joining(","));
  }
}
