package io.kubedyn.benchmarks.clients;

import io.kubedyn.Kube;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.operator.Controller;
import io.kubedyn.operator.Operator;
import io.kubedyn.reconcile.Component;
import java.util.List;

/** The Database operator on kubedyn. */
final class KubedynOperator {
  private KubedynOperator() {}

  static long start(Kube kube, String namespace) {
    var unused =
        Operator.on(kube.cluster())
            .inNamespace(namespace)
            .reconciling(
                Controller.of(
                        GroupVersionKind.of(Databases.GROUP + "/v1", "Database"),
                        KubedynOperator::components)
                    .reconciler(reconciler -> reconciler.finalizer(Databases.GROUP + "/cleanup")))
            .start();
    return 0;
  }

  private static List<Component> components(KubeObject owner) {
    String namespace = owner.namespace().orElseThrow();
    Component settings =
        Component.of(KubeObject.fromJson(Databases.configMap(namespace, owner.name())));
    return List.of(
        settings,
        Component.of(KubeObject.fromJson(Databases.service(namespace, owner.name()))),
        Component.of(
                KubeObject.fromJson(Databases.deployment(namespace, owner.name()))
                    .with("spec.replicas", owner.integer("spec.size").orElseThrow()))
            .dependsOn(settings));
  }
}
