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
      series.prime(lab, Network.LOOPBACK);
      Job job = new Job(Job.Verb.GET, lab.kubeconfig(Network.LOOPBACK), "default", "one");
      // So short a run is noisy, and cheap to repeat.
      for (int run = 0; run < 3 * series.runs(); run++) {
        for (Contender contender : series.inRun(run / 3)) {
          series.results().add("start and get one", contender, series.cold(lab, contender, job, 1));
        }
      }
    }
  }
}
