package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Job;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Creates the ConfigMaps in an empty namespace, then applies them again unchanged. */
final class Applying {
  /** The JIT compiler takes about 15,000 creates to fall quiet, for the floor as for the others. */
  private static final int WARM_UPS = 8;

  private Applying() {}

  static void cold(Series series, Network network) throws IOException, InterruptedException {
    try (Lab lab = new Lab()) {
      ConfigMaps maps = ConfigMaps.write(series.objects(), lab.folder);
      series.prime(lab, network);
      // The server's first thousand writes are its slowest, and nobody should be timed on them.
      lab.kube.applier().apply(maps.objects());
      for (int run = 0; run < series.runs(); run++) {
        for (Contender contender : series.inRun(run)) {
          String namespace = lab.plane.newNamespace();
          Job job = maps.applyJob(contender, lab.kubeconfig(network), namespace);
          for (String row : List.of(Row.CREATE, Row.AGAIN)) {
            series
                .results()
                .add(
                    row + network.suffix,
                    contender,
                    series.cold(lab, contender, job, maps.count()));
          }
          checkStored(lab, namespace, maps);
          if (contender == Contender.FLOOR) {
            Job list = new Job(Job.Verb.LIST, job.kubeconfig(), namespace, "");
            series
                .results()
                .add(
                    Row.ONE_LIST + network.suffix,
                    contender,
                    series.cold(lab, contender, list, maps.count()));
          }
        }
      }
    }
  }

  static void warm(Series series) throws IOException {
    Map<Contender, Jvm> jvms = new EnumMap<>(Contender.class);
    try (Lab lab = new Lab()) {
      ConfigMaps maps = ConfigMaps.write(series.objects(), lab.folder);
      for (Contender contender : series.clients()) {
        if (contender != Contender.KUBECTL) {
          Jvm jvm = new Jvm(lab, contender, series.jvmFlags());
          jvms.put(contender, jvm);
          warmUp(lab, jvm, contender, maps);
        }
      }
      for (Network network : Network.values()) {
        // Runs of a second are noisy, and cheap to repeat.
        int runs = series.runs() * (network == Network.LOOPBACK ? 2 : 1);
        for (int run = 0; run < runs; run++) {
          for (Map.Entry<Contender, Jvm> jvm : jvms.entrySet()) {
            if (!series.inRun(run).contains(jvm.getKey())) {
              continue;
            }
            String namespace = lab.plane.newNamespace();
            Job job = maps.applyJob(jvm.getKey(), lab.kubeconfig(network), namespace);
            for (String row : List.of(Row.CREATE, Row.AGAIN)) {
              series
                  .results()
                  .add(
                      row + Row.WARM + network.suffix,
                      jvm.getKey(),
                      jvm.getValue().warm(job, maps.count()));
            }
            checkStored(lab, namespace, maps);
          }
        }
      }
    } finally {
      jvms.values().forEach(Jvm::close);
    }
  }

  private static void warmUp(Lab lab, Jvm jvm, Contender contender, ConfigMaps maps)
      throws IOException {
    String namespace = "";
    for (int round = 0; round < WARM_UPS; round++) {
      namespace = round % 4 == 3 ? namespace : lab.plane.newNamespace();
      jvm.warm(maps.applyJob(contender, lab.kubeconfig(Network.LOOPBACK), namespace), maps.count());
    }
    jvm.warm(new Job(Job.Verb.GET, lab.kubeconfig(Network.DELAYED), namespace, "map-0"), 1);
  }

  private static void checkStored(Lab lab, String namespace, ConfigMaps maps) throws IOException {
    int stored =
        lab.kube
            .resources("configmaps")
            .inNamespace(namespace)
            .selecting(ConfigMaps.LABEL)
            .metadataOnly()
            .list()
            .size();
    if (stored != maps.count()) {
      throw new IOException("the server holds " + stored + " ConfigMaps of " + maps.count());
    }
  }
}
