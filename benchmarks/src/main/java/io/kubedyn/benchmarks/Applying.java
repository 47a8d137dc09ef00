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
          for (String row : List.of("create", "apply again")) {
            series
                .results()
                .add(
                    row + network.suffix,
                    contender,
                    series.cold(lab, contender, job, maps.count()));
          }
          checkStored(lab, namespace, maps);
        }
      }
    }
  }

  static void warm(Series series) throws IOException {
    Map<Contender, Jvm> jvms = new EnumMap<>(Contender.class);
    try (Lab lab = new Lab()) {
      ConfigMaps maps = ConfigMaps.write(series.objects(), lab.folder);
      for (Contender contender : series.among(Contender.KUBEDYN, Contender.FLOOR)) {
        Jvm jvm = new Jvm(lab, contender, series.jvmFlags());
        jvms.put(contender, jvm);
        warmUp(lab, jvm, contender, maps);
      }
      // Runs of a second are noisy, and cheap to repeat.
      for (int run = 0; run < 2 * series.runs(); run++) {
        for (Map.Entry<Contender, Jvm> jvm : jvms.entrySet()) {
          String namespace = lab.plane.newNamespace();
          Job job = maps.applyJob(jvm.getKey(), lab.kubeconfig(Network.LOOPBACK), namespace);
          for (String row : List.of("create, warm", "apply again, warm")) {
            series.results().add(row, jvm.getKey(), jvm.getValue().warm(job, maps.count()));
          }
          checkStored(lab, namespace, maps);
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
