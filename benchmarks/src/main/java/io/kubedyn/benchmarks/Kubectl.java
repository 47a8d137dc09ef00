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
  /** One process, which prints a line for each object. */
  record Run(Sample sample, int objects, boolean succeeded, String errors) {}

  private Kubectl() {}

  static Sample run(Lab lab, Job job, long objects) throws IOException, InterruptedException {
    Run run = attempt(lab, job);
    if (!run.succeeded || run.objects != objects) {
      throw new IOException(
          "kubectl dealt with " + run.objects + " objects of " + objects + ": " + run.errors);
    }
    return run.sample;
  }

  static Run attempt(Lab lab, Job job) throws IOException, InterruptedException {
    RequestLog log = lab.plane.requests();
    long start = System.nanoTime();
    try (Child child = start(lab, job)) {
      int lines = child.finish().size();
      Sample sample =
          Sample.of(Duration.ofNanos(System.nanoTime() - start), log, child.peakMegabytes());
      return new Run(sample, lines, child.succeeded(), child.errors());
    }
  }

  static Child start(Lab lab, Job job) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(lab.plane.kubectlPath().toString(), "--kubeconfig=" + job.kubeconfig()));
    // A bundle names its own namespaces, and kubectl refuses a flag that differs from them.
    if (job.verb() != Job.Verb.SWEEP && !job.subject().equals("default")) {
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
          case AWAIT ->
              List.of(
                  "wait",
                  "configmaps",
                  "-l",
                  ConfigMaps.LABEL,
                  "--for=jsonpath={.data.state}=" + job.argument(),
                  "--timeout=20m");
          case SWEEP ->
              List.of("get", kinds(Path.of(job.argument())), "-A", "-l", job.subject(), "-o=name");
          case RELEASE, OPERATE ->
              throw new IllegalArgumentException("kubectl cannot " + job.verb());
          case STREAM, LIST -> List.of("get", "configmaps", "-l", ConfigMaps.LABEL, "-o=name");
        });
    return new Child(command, lab.folder);
  }

  private static String kinds(Path file) throws IOException {
    return ListedKind.read(file).stream()
        .map(kind -> kind.group().isEmpty() ? kind.plural() : kind.plural() + "." + kind.group())
        .collect(joining(","));
  }
}
