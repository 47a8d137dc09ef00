package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.core.manifest.Manifests;
import java.io.IOException;
import java.nio.file.Path;

/** Installs a bundle with CRDs and their resources, each time on a new control plane. */
final class Installing {
  private static final int MOST_TRIES = 10;

  private Installing() {}

  static void run(Series series, Path bundle) throws IOException, InterruptedException {
    int objects = Manifests.read(bundle).size();
    for (int run = 0; run < Math.max(1, series.runs() / 3); run++) {
      // The Java peers have no call that does this.
      for (Contender contender : series.among(Contender.KUBEDYN, Contender.KUBECTL)) {
        try (Lab lab = new Lab()) {
          Job job =
              new Job(
                  Job.Verb.APPLY,
                  lab.kubeconfig(Network.LOOPBACK),
                  "default",
                  bundle.toAbsolutePath().toString());
          series
              .results()
              .add(
                  Row.BUNDLE,
                  contender,
                  contender == Contender.KUBECTL
                      ? untilItSucceeds(lab, job)
                      : series.cold(lab, contender, job, objects));
        }
      }
    }
  }

  /** The sum of the runs, with no pause between them. */
  private static Sample untilItSucceeds(Lab lab, Job job) throws IOException, InterruptedException {
    Kubectl.Run run = Kubectl.attempt(lab, job);
    Sample total = run.sample();
    int tries = 1;
    for (; !run.succeeded(); tries++) {
      if (tries == MOST_TRIES) {
        throw new IOException("kubectl failed " + tries + " times: " + run.errors());
      }
      run = Kubectl.attempt(lab, job);
      total = total.plus(run.sample());
    }
    System.err.println("kubectl needed " + tries + " runs");
    return total;
  }
}
