package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.resource.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Gives kubedyn a small heap, and then ten times the work in the same heap. */
final class Scaling {
  private Scaling() {}

  static void run(Series series) throws IOException, InterruptedException {
    try (Lab lab = new Lab()) {
      Series small = series.withHeap(256);
      ConfigMaps some = ConfigMaps.write(series.objects(), lab.folder);
      ConfigMaps many = ConfigMaps.write(10 * series.objects(), lab.folder);
      Path kubeconfig = lab.kubeconfig(Network.LOOPBACK);
      for (int run = 0; run < series.runs(); run++) {
        for (ConfigMaps maps : List.of(some, many)) {
          Job job = maps.applyJob(Contender.KUBEDYN, kubeconfig, lab.plane.newNamespace());
          series
              .results()
              .add(
                  maps.count() == some.count() ? Row.APPLY_TENTH : Row.APPLY_ALL,
                  Contender.KUBEDYN,
                  small.cold(lab, Contender.KUBEDYN, job, maps.count()));
        }
      }
    }
    try (Lab lab = new Lab()) {
      stream(series.withHeap(64), lab, Row.STREAM_TENTH, 10 * series.objects());
      stream(series.withHeap(64), lab, Row.STREAM_ALL, 100 * series.objects());
    }
  }

  private static void stream(Series series, Lab lab, String row, int objects)
      throws IOException, InterruptedException {
    String namespace = lab.plane.newNamespace();
    System.err.println("creating " + objects + " ConfigMaps to stream");
    Resources maps = lab.kube.resources("configmaps").inNamespace(namespace);
    IntStream.range(0, objects)
        .parallel()
        .forEach(i -> maps.create(ConfigMaps.one(i, new Random(i))));
    Job job = new Job(Job.Verb.STREAM, lab.kubeconfig(Network.LOOPBACK), namespace, "");
    for (int run = 0; run < series.runs(); run++) {
      for (Contender contender :
          series.among(
              Contender.KUBEDYN,
              Contender.KUBECTL,
              Contender.FABRIC8,
              Contender.OFFICIAL,
              Contender.FLOOR)) {
        series.results().add(row, contender, series.cold(lab, contender, job, objects));
      }
    }
  }
}
