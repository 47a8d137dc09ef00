package io.kubedyn.examples.operator;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.reconcile.ReconcileCache;
import io.kubedyn.reconcile.ReconcileResult;
import io.kubedyn.reconcile.Reconciler;
import io.kubernetes.client.extended.controller.Controller;
import io.kubernetes.client.extended.controller.builder.ControllerBuilder;
import io.kubernetes.client.extended.controller.reconciler.Request;
import io.kubernetes.client.extended.controller.reconciler.Result;
import io.kubernetes.client.extended.workqueue.DefaultRateLimitingQueue;
import io.kubernetes.client.extended.workqueue.RateLimitingQueue;
import io.kubernetes.client.informer.SharedInformerFactory;
import io.kubernetes.client.openapi.ApiClient;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Makes a pass over a Website whenever it, or something that it owns, changes. */
final class WebsiteController implements AutoCloseable {
  private final ExecutorService delays = Executors.newSingleThreadExecutor();
  private final RateLimitingQueue<Request> queue = new DefaultRateLimitingQueue<>(delays);
  private final ReconcileCache cache;
  private final Reconciler reconciler;
  private final Consumer<String> log;

  WebsiteController(Kube kube, Consumer<String> log) {
    this.log = log;
    this.cache =
        ReconcileCache.forOwners(Website.GVK)
            .inAllNamespaces()
            .labellingComponents("app.kubernetes.io/managed-by", WebsiteOperator.NAME)
            .start(
                kube.cluster(),
                site -> queue.add(new Request(site.namespace().orElseThrow(), site.name())));
    this.reconciler =
        kube.reconciler()
            .fieldManager(WebsiteOperator.NAME)
            .readingFrom(cache)
            .finalizer("examples.kubedyn.io/website")
            .pruning();
  }

  /** The workers that take Websites off the queue, not yet started. They need no informer. */
  Controller workers(ApiClient client) {
    return ControllerBuilder.defaultBuilder(new SharedInformerFactory(client))
        .withName("websites")
        .withWorkQueue(queue)
        .withWorkerCount(2)
        .withReconciler(this::reconcile)
        .build();
  }

  @Override
  public void close() {
    cache.close();
    queue.shutDown();
    delays.shutdownNow();
  }

  private Result reconcile(Request request) {
    ObjectRef ref = ObjectRef.of(Website.GVK, request.getNamespace(), request.getName());
    try {
      Optional<KubeObject> owner = cache.owner(ref);
      if (owner.isEmpty()) {
        return new Result(false);
      }
      Website site = new Website(owner.get());
      ReconcileResult result = reconciler.reconcile(owner.get(), site.components());
      reconciler.writeStatus(result, site::withUrl);
      log.accept(
          request.getNamespace()
              + "/"
              + request.getName()
              + (result.isReady() ? " is ready" : " is not ready"));
      return result.requeueAfter().map(delay -> new Result(true, delay)).orElse(new Result(false));
    } catch (RuntimeException e) {
      log.accept(ref + " failed: " + e.getMessage());
      return new Result(true); // The work queue backs off.
    }
  }
}
