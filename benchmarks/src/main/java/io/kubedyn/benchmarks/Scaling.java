package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.resource.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Gives kubedyn a small heap, and then ten times the work in the same heap. */
final class Scaling {
  private Scaling() {}

  /**
   * Warm, since the fixed cost of a start would hide the growth. A record holds 1 MiB, so the
   * ConfigMaps of a release are small.
   */
  static void run(Series series) throws IOException {
    try (Lab lab = new Lab();
        Jvm jvm = new Jvm(lab, Contender.KUBEDYN, series.withHeap(256).jvmFlags())) {
      ConfigMaps few = ConfigMaps.write(series.objects(), lab.folder);
      for (int round = 0; round < 2; round++) {
        jvm.warm(job(lab, Job.Verb.APPLY_SET, few.yaml()), few.count());
      }
      for (int count : List.of(series.objects(), 10 * series.objects())) {
        ConfigMaps maps = ConfigMaps.write(count, lab.folder);
        Path small =
            Files.writeString(
                lab.folder.resolve("small.yaml"),
                Manifests.toYaml(
                    maps.objects().stream().map(map -> map.without("data.payload")).toList()));
        for (Job job :
            List.of(job(lab, Job.Verb.APPLY_SET, maps.yaml()), job(lab, Job.Verb.DEPLOY, small))) {
          for (String step : List.of("install", "unchanged")) {
            series
                .results()
                .add(
                    (job.verb() == Job.Verb.DEPLOY ? "release" : "prune set")
                        + " of "
                        + count
                        + " in 256 MB: "
                        + step,
                    Contender.KUBEDYN,
                    jvm.warm(job, count));
          }
        }
      }
    }
  }

  static void stream(Series series) throws IOException, InterruptedException {
    try (Lab lab = new Lab()) {
      int count = 30 * series.objects();
      String namespace = lab.plane.newNamespace();
      Resources maps = lab.kube.resources("configmaps").inNamespace(namespace);
      IntStream.range(0, count)
          .parallel()
          .forEach(i -> maps.create(ConfigMaps.one(i, new Random(i))));
      Job job = new Job(Job.Verb.STREAM, lab.kubeconfig(Network.LOOPBACK), namespace, "");
      for (Contender contender :
          series.among(Contender.KUBEDYN, Contender.KUBECTL, Contender.OFFICIAL, Contender.FLOOR)) {
        series
            .results()
            .add(
                "stream " + count + " in 64 MB",
                contender,
                series.withHeap(64).cold(lab, contender, job, count));
      }
    }
  }

  private static Job job(Lab lab, Job.Verb verb, Path file) {
    return new Job(
        verb, lab.kubeconfig(Network.LOOPBACK), lab.plane.newNamespace(), file.toString());
  }
}
