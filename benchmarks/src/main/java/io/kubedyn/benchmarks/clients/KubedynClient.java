package io.kubedyn.benchmarks.clients;

import io.kubedyn.Kube;
import io.kubedyn.apply.Applier;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.delete.Deletion;
import io.kubedyn.release.Release;
import io.kubedyn.release.Releases;
import io.kubedyn.resource.Resources;
import io.kubedyn.wait.Conditions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * kubedyn, with its default settings. It resolves every kind by name, and finds the kinds to sweep.
 */
final class KubedynClient implements Client {
  private final Path kubeconfig;
  private final Kube kube;

  KubedynClient(Path kubeconfig) {
    this.kubeconfig = kubeconfig;
    kube = Kube.builder().kubeconfig(kubeconfig).connect();
  }

  @Override
  public long apply(String namespace, Path file) {
    return kube.applier()
        .fieldManager(MANAGER)
        .defaultNamespace(namespace)
        .apply(Manifests.read(file))
        .changes()
        .size();
  }

  /** With a new {@code Kube}, and with a prune set or a release, since Helm keeps a record too. */
  long deploy(Job.Verb verb, String namespace, Path file) {
    try (Kube fresh = Kube.builder().kubeconfig(kubeconfig).namespace(namespace).connect()) {
      // Helm deletes the CRDs among a chart's templates too.
      Release release =
          Releases.on(fresh.cluster())
              .named(namespace)
              .withoutWaiting()
              .applier(Applier::allowDataLoss);
      return switch (verb) {
        case DEPLOY -> release.deploy(Manifests.read(file)).changes().size();
        case ROLLBACK -> release.rollback().changes().size();
        case UNINSTALL ->
            release.uninstall().deletions(Deletion.Outcome.DELETED).stream()
                .filter(deletion -> !deletion.ref().name().startsWith("sh.helm."))
                .count();
        default ->
            fresh
                .applier()
                .fieldManager(MANAGER)
                .prune(namespace, "release")
                .apply(Manifests.read(file))
                .changes()
                .size();
      };
    }
  }

  long operate(String namespace) {
    return KubedynOperator.start(kube, namespace);
  }

  @Override
  public long get(String namespace, String name) {
    return configMaps(namespace).named(name).get().isPresent() ? 1 : 0;
  }

  @Override
  public long await(String namespace, String state) {
    return configMaps(namespace)
        .selecting(LABEL)
        .awaitAll(Conditions.jsonPath("{.data.state}", state), Duration.ofMinutes(5))
        .observations()
        .size();
  }

  @Override
  public long sweep(String selector, Path kinds) {
    return kube.allKinds().inAllNamespaces().selecting(selector).list().objects().size();
  }

  @Override
  public long stream(String namespace) {
    try (Stream<KubeObject> objects = configMaps(namespace).stream()) {
      return objects.filter(object -> object.string("data.state").isPresent()).count();
    }
  }

  private Resources configMaps(String namespace) {
    return kube.resources("configmaps").inNamespace(namespace);
  }
}
