package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Databases;
import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.PodRunner;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs one operator on kubedyn and on Java Operator SDK, and counts its requests to converge, while
 * idle, on a restart, and to delete the owners.
 */
final class Operating {
  private static final int OWNERS = 200;
  private static final Duration IDLE = Duration.ofMinutes(1);
  private static final Duration QUIET = Duration.ofSeconds(4);

  /** One operator, with a namespace and a user of its own. */
  private record Site(Contender contender, String namespace, TestUser user) {}

  private Operating() {}

  static void run(Series series) throws IOException, InterruptedException {
    List<Jvm> running = new ArrayList<>();
    try (Lab lab = new Lab()) {
      installCrd(lab);
      List<Site> sites =
          series.among(Contender.KUBEDYN, Contender.JOSDK).stream()
              .map(contender -> site(lab, contender))
              .toList();
      for (Site site : sites) {
        converge(series, lab, site, running, OWNERS, 1);
      }
      RequestLog idle = lab.plane.requests();
      Thread.sleep(IDLE.toMillis());
      sites.forEach(site -> record(series, "operator: an idle minute", site, IDLE, idle, 0));
      running.forEach(Jvm::close);
      for (Site site : sites) {
        RequestLog log = lab.plane.requests();
        long start = System.nanoTime();
        Jvm jvm = start(series, lab, site, running);
        Duration started = Duration.ofNanos(System.nanoTime() - start);
        awaitQuiet(site, log);
        record(
            series,
            "operator: restart, timed until it has started",
            site,
            started,
            log,
            jvm.peakMegabytes());
      }
      sites.forEach(site -> delete(series, lab, site));
    } finally {
      running.forEach(Jvm::close);
    }
  }

  /** Many owners in a small heap. They have no pods, which would only load the control plane. */
  static void atScale(Series series) throws IOException, InterruptedException {
    List<Jvm> running = new ArrayList<>();
    try (Lab lab = new Lab()) {
      installCrd(lab);
      Series small = series.withHeap(256);
      converge(small, lab, site(lab, Contender.KUBEDYN), running, 5 * series.objects(), 0);
    } finally {
      running.forEach(Jvm::close);
    }
  }

  private static Site site(Lab lab, Contender contender) {
    TestUser user = lab.plane.newUser("operator");
    lab.plane.grantClusterWide(user.name(), "*", "*.*");
    return new Site(contender, lab.plane.newNamespace(), user);
  }

  private static void installCrd(Lab lab) {
    lab.kube
        .applier()
        .awaitReady(IDLE)
        .apply(
            Manifests.parse(
                """
       {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: databases.%1$s},
        spec: {group: %1$s, scope: Namespaced, names: {kind: Database, plural: databases},
          versions: [{name: v1, served: true, storage: true, subresources: {status: {}},
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
       """
                    .formatted(Databases.GROUP)));
  }

  private static void converge(
      Series series, Lab lab, Site site, List<Jvm> running, int count, int pods)
      throws IOException, InterruptedException {
    RequestLog log = lab.plane.requests();
    Jvm jvm = start(series, lab, site, running);
    long start = System.nanoTime();
    try (PodRunner runner = lab.plane.runPods(site.namespace())) {
      List<KubeObject> owners =
          IntStream.range(0, count)
              .mapToObj(
                  i ->
                      KubeObject.of(Databases.GROUP + "/v1", "Database", "db" + i)
                          .withNamespace(site.namespace())
                          .with("spec.size", pods))
              .toList();
      lab.kube.applier().apply(owners);
      lab.kube.waiter().awaitAll(owners, Conditions.status("Ready"), Duration.ofMinutes(10));
    }
    Duration taken = Duration.ofNanos(System.nanoTime() - start);
    awaitQuiet(site, log);
    record(
        series, "operator: converge " + count + " owners", site, taken, log, jvm.peakMegabytes());
  }

  /** Ends when the components are gone too, which may be the garbage collector's work. */
  private static void delete(Series series, Lab lab, Site site) {
    List<KubeObject> all =
        Stream.of("databases." + Databases.GROUP, "services", "deployments")
            .flatMap(kind -> lab.kube.resources(kind).inNamespace(site.namespace()).list().stream())
            .toList();
    RequestLog log = lab.plane.requests();
    long start = System.nanoTime();
    all.stream()
        .filter(object -> object.kind().equals("Database"))
        .forEach(owner -> lab.kube.resource(owner).delete());
    lab.kube.waiter().awaitAll(all, Conditions.deleted(), Duration.ofMinutes(10));
    Duration taken = Duration.ofNanos(System.nanoTime() - start);
    record(series, "operator: delete " + OWNERS + " owners", site, taken, log, 0);
  }

  private static Jvm start(Series series, Lab lab, Site site, List<Jvm> running)
      throws IOException {
    Jvm jvm = new Jvm(lab, site.contender(), series.jvmFlags());
    running.add(jvm);
    jvm.begin(new Job(Job.Verb.OPERATE, site.user().kubeconfig(), site.namespace(), ""));
    jvm.answer(0);
    return jvm;
  }

  private static void awaitQuiet(Site site, RequestLog log) throws InterruptedException {
    for (long before = -1, rounds = 0; before != count(site, log) && rounds < 30; rounds++) {
      before = count(site, log);
      Thread.sleep(QUIET.toMillis());
    }
  }

  private static void record(
      Series series, String row, Site site, Duration time, RequestLog log, long megabytes) {
    series
        .results()
        .add(
            row,
            site.contender(),
            new Sample(time.toNanos() / 1e9, count(site, log), 0, 0, megabytes));
  }

  /** Events are left out, since only kubedyn records them. */
  private static long count(Site site, RequestLog log) {
    return log.entries().stream()
        .filter(
            request ->
                request.user().equals(site.user().name()) && !request.resource().equals("events"))
        .count();
  }
}
