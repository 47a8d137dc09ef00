package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.core.KubeObject;
import java.io.IOException;

/** Starts a process that gets one object. */
final class Starting {
  private Starting() {}

  static void run(Series series) throws IOException, InterruptedException {
    try (Lab lab = new Lab()) {
      lab.kube.resource(KubeObject.of("v1", "ConfigMap", "one")).apply();
      for (Network network : series.networks()) {
        series.prime(lab, network);
        Job job = new Job(Job.Verb.GET, lab.kubeconfig(network), "default", "one");
        // So short a run is noisy, and cheap to repeat.
        for (int run = 0; run < 3 * series.runs(); run++) {
          for (Contender contender : series.inRun(run / 3)) {
            series
                .results()
                .add(
                    "start and get one" + network.suffix,
                    contender,
                    series.cold(lab, contender, job, 1));
          }
        }
      }
    }
  }
}
