package io.kubedyn.examples.recipes;

import io.kubedyn.Kube;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.apply.Change;
import io.kubedyn.apply.ObjectMatcher;
import io.kubedyn.apply.OwnershipPolicy;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import java.nio.file.Path;
import java.util.List;

/** Takes a bundle over from {@code kubectl apply}, and leaves its replicas to an autoscaler. */
public final class TakeOverFromKubectl {
  private TakeOverFromKubectl() {}

  static ApplyReport takeOver(Kube kube, List<KubeObject> bundle) {
    return kube.applier()
        .fieldManager("shop")
        .ownership(OwnershipPolicy.adopt())
        .leaveToOthers(ObjectMatcher.kind("Deployment.apps"), "spec.replicas")
        .recreateIfImmutable(ObjectMatcher.kind("Job.batch"))
        .apply(bundle);
  }

  public static void main(String[] args) {
    try (Kube kube = Kube.connect()) {
      for (Change change : takeOver(kube, Manifests.read(Path.of("deploy"))).changes()) {
        System.out.println(change + " " + change.moves());
      }
    }
  }
}
