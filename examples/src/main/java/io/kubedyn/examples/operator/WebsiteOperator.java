package io.kubedyn.examples.operator;

import io.kubedyn.Kube;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.manifest.Manifests;
import io.kubernetes.client.extended.controller.LeaderElectingController;
import io.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.kubernetes.client.extended.leaderelection.LeaderElector;
import io.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;

/** Installs the Website CRD, and reconciles Websites for as long as this process is the leader. */
public final class WebsiteOperator implements AutoCloseable {
  static final String NAME = "website-operator";

  private final Thread thread;

  private WebsiteOperator(Thread thread) {
    this.thread = thread;
  }

  /**
   * Runs on the cluster of {@code KUBECONFIG}, or of the pod, until it is stopped. Exits with 1 if
   * it cannot start or loses the lease, so that a restart stands for election again.
   */
  public static void main(String[] args) throws InterruptedException {
    try {
      ApiClient client = Clients.fromEnvironment(System.getenv());
      String namespace = System.getenv().getOrDefault("LEASE_NAMESPACE", "default");
      WebsiteOperator operator = start(client, namespace, System.out::println);
      Runtime.getRuntime().addShutdownHook(new Thread(operator::close));
      operator.thread.join();
    } catch (IOException | KubeException e) {
      System.err.println("error: " + e.getMessage());
    }
    System.exit(1);
  }

  /** Returns once Websites are served; the election and the passes go on in the background. */
  static WebsiteOperator start(ApiClient client, String leaseNamespace, Consumer<String> log) {
    Kube kube = Kube.using(client);
    kube.applier()
        .fieldManager(NAME)
        .awaitReady(Duration.ofMinutes(1))
        .apply(Manifests.fromClasspath("io/kubedyn/examples/operator/crd.yaml"));
    WebsiteController controller = new WebsiteController(kube, log);
    LeaderElectionConfig election =
        new LeaderElectionConfig(
            new LeaseLock(leaseNamespace, NAME, UUID.randomUUID().toString(), client),
            /* leaseDuration= */ Duration.ofSeconds(15),
            /* renewDeadline= */ Duration.ofSeconds(10),
            /* retryPeriod= */ Duration.ofSeconds(2));

    Thread thread =
        new Thread(
            () -> {
              log.accept("standing for the lease " + leaseNamespace + "/" + NAME);
              try (kube;
                  controller;
                  LeaderElector elector =
                      new LeaderElector(election, e -> log.accept("election failed: " + e))) {
                new LeaderElectingController(elector, controller.workers(client)).run();
              }
              log.accept("stopped, and not the leader");
            },
            NAME);
    thread.setDaemon(true);
    thread.start();
    return new WebsiteOperator(thread);
  }

  /** Stops reconciling and gives up the lease, so that a standby need not wait for it to expire. */
  @Override
  public void close() {
    thread.interrupt();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
