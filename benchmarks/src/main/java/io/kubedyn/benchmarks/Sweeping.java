package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.benchmarks.clients.ListedKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists a label across all kinds, with 200 more CRDs that each have one labelled object. */
final class Sweeping {
  private static final int CRDS = 200;

  private Sweeping() {}

  static void run(Series series) throws IOException, InterruptedException {
    try (Lab lab = new Lab()) {
      lab.kube
          .applier()
          .apply(IntStream.range(0, CRDS).boxed().flatMap(Sweeping::crdAndObject).toList());
      Path kinds = lab.folder.resolve("kinds");
      ListedKind.write(
          lab.kube.mapper().typesWith("list").types().stream()
              // It ignores selectors, so the contenders could not agree on a count.
              .filter(type -> !type.plural().equals("componentstatuses"))
              .map(type -> new ListedKind(type.gvk().group(), type.gvk().version(), type.plural()))
              .toList(),
          kinds);
      series.prime(lab, Network.LOOPBACK);
      Job job =
          new Job(
              Job.Verb.SWEEP, lab.kubeconfig(Network.LOOPBACK), ConfigMaps.LABEL, kinds.toString());
      for (int run = 0; run < series.runs(); run++) {
        for (Contender contender : series.inRun(run)) {
          series
              .results()
              .add(
                  "list a label across all kinds",
                  contender,
                  series.cold(lab, contender, job, CRDS));
        }
      }
    }
  }

  static Stream<KubeObject> crdAndObject(int number) {
    return Manifests.parse(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: thing%1$ds.group%2$d.example.com}
        spec:
          group: group%2$d.example.com
          scope: Namespaced
          names: {kind: Thing%1$d, plural: thing%1$ds}
          versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
        ---
        apiVersion: group%2$d.example.com/v1
        kind: Thing%1$d
        metadata: {name: one, labels: {app: bench}}
        """
            .formatted(number, number / 5))
        .stream();
  }
}
