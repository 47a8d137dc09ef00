package io.kubedyn.benchmarks.clients;

import io.kubedyn.Kube;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.ReconcileCache;
import io.kubedyn.reconcile.Reconciler;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/** The Database operator on kubedyn. */
final class KubedynOperator {
  private static final int WORKERS = 10;

  private final Set<ObjectRef> due = new LinkedHashSet<>();
  private final Set<ObjectRef> active = new HashSet<>();

  private KubedynOperator() {}

  static long start(Kube kube, String namespace) {
    KubedynOperator queue = new KubedynOperator();
    ReconcileCache cache =
        ReconcileCache.forOwners(GroupVersionKind.of(Databases.GROUP + "/v1", "Database"))
            .inNamespace(namespace)
            .labellingComponents(Databases.LABEL, "true")
            .start(kube.cluster(), queue::add);
    Reconciler reconciler =
        kube.reconciler().readingFrom(cache).finalizer(Databases.GROUP + "/cleanup");
    for (int i = 0; i < WORKERS; i++) {
      new Thread(
              () ->
                  queue.work(
                      ref -> cache.owner(ref).ifPresent(owner -> reconcile(reconciler, owner))))
          .start();
    }
    return 0;
  }

  private static void reconcile(Reconciler reconciler, KubeObject owner) {
    String namespace = owner.namespace().orElseThrow();
    Component settings =
        Component.of(KubeObject.fromJson(Databases.configMap(namespace, owner.name())));
    reconciler.writeStatus(
        reconciler.reconcile(
            owner,
            List.of(
                settings,
                Component.of(KubeObject.fromJson(Databases.service(namespace, owner.name()))),
                Component.of(KubeObject.fromJson(Databases.deployment(namespace, owner.name())))
                    .dependsOn(settings))));
  }

  private synchronized void add(ObjectRef owner) {
    due.add(owner);
    notifyAll();
  }

  private synchronized ObjectRef next(@Nullable ObjectRef done) throws InterruptedException {
    active.remove(done);
    while (active.containsAll(due)) {
      wait();
    }
    ObjectRef owner = due.stream().filter(active::add).findFirst().orElseThrow();
    due.remove(owner);
    return owner;
  }

  private void work(Consumer<ObjectRef> pass) {
    try {
      for (ObjectRef owner = next(null); ; owner = next(owner)) {
        pass.accept(owner);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
