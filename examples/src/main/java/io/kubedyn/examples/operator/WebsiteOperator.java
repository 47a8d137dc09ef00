package io.kubedyn.examples.operator;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.operator.Controller;
import io.kubedyn.operator.Operator;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;

/** Installs the Website CRD, and reconciles Websites for as long as this process is the leader. */
public final class WebsiteOperator {
  static final String NAME = "website-operator";

  private WebsiteOperator() {}

  /**
   * Runs on the cluster of {@code KUBECONFIG}, or of the pod, until it is stopped. Exits with 1 if
   * it cannot start or loses the lease, so that a restart stands for election again.
   */
  public static void main(String[] args) {
    Map<String, String> environment = System.getenv();
    // It installs a CRD, so it does not guess a cluster from the home folder.
    if (environment.getOrDefault("KUBECONFIG", "").isEmpty()
        && !environment.containsKey("KUBERNETES_SERVICE_HOST")) {
      System.err.println("error: no cluster: set KUBECONFIG, or run in a pod");
      System.exit(1);
    }
    Consumer<String> log = System.out::println;
    try (Kube kube = Kube.connect();
        Operator operator =
            start(kube, environment.getOrDefault("LEASE_NAMESPACE", "default"), log)) {
      Runtime.getRuntime().addShutdownHook(new Thread(operator::close));
      operator.awaitTermination();
    } catch (KubeException e) {
      System.err.println("error: " + e.getMessage());
      System.exit(1);
    }
  }

  static Operator start(Kube kube, String leaseNamespace, Consumer<String> log) {
    kube.applier()
        .fieldManager(NAME)
        .awaitReady(Duration.ofMinutes(1))
        .apply(Manifests.fromClasspath("io/kubedyn/examples/operator/crd.yaml"));
    log.accept("standing for the lease " + leaseNamespace + "/" + NAME);
    return Operator.on(kube.cluster())
        .reconciling(
            Controller.of(Website.GVK, site -> new Website(site).components())
                .reconciler(
                    reconciler ->
                        reconciler.fieldManager(NAME).finalizer("examples.kubedyn.io/website"))
                .status(
                    (site, result) -> {
                      log.accept(
                          site.namespace().orElseThrow()
                              + "/"
                              + site.name()
                              + (result.isReady() ? " is ready" : " is not ready"));
                      return new Website(site).withUrl(site);
                    }))
        .inAllNamespaces()
        .leaderElection(leaseNamespace, NAME)
        .start();
  }
}
