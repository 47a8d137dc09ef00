package io.kubedyn.examples.recipes;

import io.kubedyn.Kube;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Shows what a deploy would change and remove, then does it. */
public final class PreviewAndPrune {
  private PreviewAndPrune() {}

  static ApplyReport deploy(Kube kube, List<KubeObject> bundle, Consumer<String> show) {
    Applier applier =
        kube.applier()
            .fieldManager("shop")
            .prune(kube.connection().defaultNamespace(), "storefront");
    show.accept(applier.dryRun().apply(bundle).diff());
    return applier.apply(bundle);
  }

  public static void main(String[] args) {
    try (Kube kube = Kube.connect()) {
      System.out.println(deploy(kube, Manifests.read(Path.of("deploy")), System.out::print));
    }
  }
}
