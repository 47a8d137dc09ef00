package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.OwnershipPolicy;
import javax.annotation.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code apply} and {@code diff} share. */
final class ApplyOptions {
  @Option(
      names = "--field-manager",
      paramLabel = "NAME",
      description = "The owner of the applied fields; kubedyn by default.")
  @Nullable
  String fieldManager;

  @Option(names = "--force-conflicts", description = "Take over fields that other managers own.")
  boolean force;

  @Option(
      names = "--prune",
      paramLabel = "SET",
      description =
          "Delete objects that were applied earlier under this set name and are no longer in the manifests.")
  @Nullable
  String pruneSet;

  @Option(
      names = "--allow-data-loss",
      description =
          "Also prune Namespaces, CRDs, claims and volumes, and let a CRD drop fields that are in use.")
  boolean allowDataLoss;

  @Option(names = "--follow-annotations", hidden = true)
  boolean followAnnotations;

  @Option(names = "--no-hooks", description = "Skip Helm's and Argo CD's hooks.")
  boolean noHooks;

  @Option(
      names = "--adopt",
      description = "Take objects over from other sets, from Helm, and from whoever created them.")
  boolean adopt;

  Applier applier(Kube kube) {
    Applier applier =
        fieldManager == null ? kube.applier() : kube.applier().fieldManager(fieldManager);
    applier =
        pruneSet == null ? applier : applier.prune(kube.connection().defaultNamespace(), pruneSet);
    applier = allowDataLoss ? applier.allowDataLoss() : applier;
    applier = noHooks ? applier.withoutHooks() : applier;
    applier = adopt ? applier.ownership(OwnershipPolicy.adopt()) : applier;
    return force ? applier.force() : applier;
  }
}
