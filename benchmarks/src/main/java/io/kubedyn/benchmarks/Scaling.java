package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.resource.Resources;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Gives kubedyn a small heap, and then ten times the work in the same heap. The warm rows show the
 * growth without the fixed cost of a start, which flatters the ratio.
 */
final class Scaling {
  private Scaling() {}

  static void run(Series series) throws IOException, InterruptedException {
    apply(series.withHeap(256));
    stream(series.withHeap(64));
  }

  private static void apply(Series series) throws IOException, InterruptedException {
    try (Lab lab = new Lab();
        Jvm jvm = new Jvm(lab, Contender.KUBEDYN, series.jvmFlags())) {
      ConfigMaps some = ConfigMaps.write(series.objects(), lab.folder);
      ConfigMaps many = ConfigMaps.write(10 * series.objects(), lab.folder);
      for (int round = 0; round < 3; round++) {
        jvm.warm(creating(lab, some), some.count());
      }
      for (int run = 0; run < Math.max(1, series.runs() / 3); run++) {
        record(
            series,
            Row.APPLY_TENTH,
            series.cold(lab, Contender.KUBEDYN, creating(lab, some), some.count()));
        Job large = creating(lab, many);
        for (String row : List.of(Row.APPLY_ALL, Row.AGAIN_ALL)) {
          record(series, row, series.cold(lab, Contender.KUBEDYN, large, many.count()));
        }
        record(series, Row.APPLY_TENTH + Row.WARM, jvm.warm(creating(lab, some), some.count()));
        record(series, Row.APPLY_ALL + Row.WARM, jvm.warm(creating(lab, many), many.count()));
      }
    }
  }

  private static void stream(Series series) throws IOException, InterruptedException {
    try (Lab lab = new Lab();
        Jvm jvm = new Jvm(lab, Contender.KUBEDYN, series.jvmFlags())) {
      int some = 3 * series.objects();
      int many = 10 * some;
      Job small = streaming(lab, some);
      Job large = streaming(lab, many);
      jvm.warm(large, many);
      for (int run = 0; run < Math.max(1, series.runs() / 3); run++) {
        record(series, Row.STREAM_TENTH, series.cold(lab, Contender.KUBEDYN, small, some));
        for (Contender contender :
            series.among(
                Contender.KUBEDYN, Contender.KUBECTL, Contender.OFFICIAL, Contender.FLOOR)) {
          series.results().add(Row.STREAM_ALL, contender, series.cold(lab, contender, large, many));
        }
        record(series, Row.STREAM_TENTH + Row.WARM, jvm.warm(small, some));
        record(series, Row.STREAM_ALL + Row.WARM, jvm.warm(large, many));
      }
    }
  }

  private static Job creating(Lab lab, ConfigMaps maps) {
    return maps.applyJob(
        Contender.KUBEDYN, lab.kubeconfig(Network.LOOPBACK), lab.plane.newNamespace());
  }

  private static Job streaming(Lab lab, int objects) {
    System.err.println("creating " + objects + " ConfigMaps to stream");
    String namespace = lab.plane.newNamespace();
    Resources maps = lab.kube.resources("configmaps").inNamespace(namespace);
    IntStream.range(0, objects)
        .parallel()
        .forEach(i -> maps.create(ConfigMaps.one(i, new Random(i))));
    return new Job(Job.Verb.STREAM, lab.kubeconfig(Network.LOOPBACK), namespace, "");
  }

  private static void record(Series series, String row, Sample sample) {
    series.results().add(row, Contender.KUBEDYN, sample);
  }
}
