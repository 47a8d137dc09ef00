package io.kubedyn.examples.operator;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import io.kubedyn.reconcile.ReconcileResult;
import io.kubedyn.reconcile.Reconciler;
import io.kubernetes.client.common.KubernetesListObject;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.extended.controller.Controller;
import io.kubernetes.client.extended.controller.builder.ControllerBuilder;
import io.kubernetes.client.extended.controller.builder.DefaultControllerBuilder;
import io.kubernetes.client.extended.controller.reconciler.Request;
import io.kubernetes.client.extended.controller.reconciler.Result;
import io.kubernetes.client.informer.SharedInformerFactory;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ConfigMapList;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1DeploymentList;
import io.kubernetes.client.openapi.models.V1OwnerReference;
import io.kubernetes.client.openapi.models.V1Service;
import io.kubernetes.client.openapi.models.V1ServiceList;
import io.kubernetes.client.util.generic.GenericKubernetesApi;
import io.kubernetes.client.util.generic.dynamic.DynamicKubernetesApi;
import io.kubernetes.client.util.generic.dynamic.DynamicKubernetesObject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Makes a pass over a Website whenever it, or something that it owns, changes. */
final class WebsiteController {
  /** ServiceMonitors may not be there to watch, so their drift waits for this. */
  private static final Duration RESYNC = Duration.ofMinutes(5);

  private final Kube kube;
  private final Reconciler reconciler;
  private final Consumer<String> log;

  WebsiteController(Kube kube, Reconciler reconciler, Consumer<String> log) {
    this.kube = kube;
    this.reconciler = reconciler;
    this.log = log;
  }

  private Result reconcile(Request request) {
    String name = request.getNamespace() + "/" + request.getName();
    try {
      Optional<KubeObject> site =
          kube.resources(Website.GVK)
              .inNamespace(request.getNamespace())
              .named(request.getName())
              .get();
      if (site.isEmpty()) {
        return new Result(false); // The garbage collector deletes what it owned.
      }
      ReconcileResult result =
          reconciler.reconcile(site.get(), new Website(site.get()).components());
      reconciler.writeStatus(result);
      log.accept(name + (result.isReady() ? " is ready" : " is not ready"));
      return new Result(true, result.requeueAfter().orElse(RESYNC));
    } catch (RuntimeException e) {
      log.accept(name + " failed: " + e.getMessage());
      return new Result(true); // The work queue backs off.
    }
  }

  /** The informers, work queue and workers that call {@link #reconcile}, not yet started. */
  Controller watching(ApiClient client) {
    SharedInformerFactory informers = new SharedInformerFactory(client);
    informers.sharedIndexInformerFor(
        new DynamicKubernetesApi(Website.GVK.group(), Website.GVK.version(), "websites", client),
        DynamicKubernetesObject.class,
        0);
    DefaultControllerBuilder controller =
        ControllerBuilder.defaultBuilder(informers)
            .withName("websites")
            .withWorkerCount(2)
            .withReconciler(this::reconcile)
            .watch(
                queue ->
                    ControllerBuilder.controllerWatchBuilder(DynamicKubernetesObject.class, queue)
                        .build());
    for (OwnedKind<?, ?> kind :
        List.of(
            new OwnedKind<>(V1ConfigMap.class, V1ConfigMapList.class, "", "configmaps"),
            new OwnedKind<>(V1Deployment.class, V1DeploymentList.class, "apps", "deployments"),
            new OwnedKind<>(V1Service.class, V1ServiceList.class, "", "services"))) {
      kind.watch(client, informers, controller);
    }
    return ControllerBuilder.controllerManagerBuilder(informers)
        .addController(controller.build())
        .build();
  }

  private record OwnedKind<T extends KubernetesObject, L extends KubernetesListObject>(
      Class<T> model, Class<L> list, String group, String plural) {
    /** A component has its owner's name, so the default key of the work queue is the right one. */
    void watch(
        ApiClient client, SharedInformerFactory informers, DefaultControllerBuilder controller) {
      informers.sharedIndexInformerFor(
          new GenericKubernetesApi<>(model, list, group, "v1", plural, client), model, 0);
      controller.watch(
          queue ->
              ControllerBuilder.controllerWatchBuilder(model, queue)
                  .withOnAddFilter(OwnedKind::isOwned)
                  .withOnUpdateFilter((before, after) -> isOwned(before) || isOwned(after))
                  .withOnDeleteFilter((object, stale) -> isOwned(object))
                  .build());
    }

    private static boolean isOwned(KubernetesObject object) {
      List<V1OwnerReference> owners = object.getMetadata().getOwnerReferences();
      return owners != null
          && owners.stream().anyMatch(owner -> owner.getKind().equals(Website.GVK.kind()));
    }
  }
}
