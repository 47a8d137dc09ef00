package io.kubedyn.benchmarks;

import static java.util.Objects.requireNonNull;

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
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Runs one operator on kubedyn and on Java Operator SDK, and counts its requests to converge, while
 * idle, and on a restart.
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
      List<Site> sites =
          series.among(Contender.KUBEDYN, Contender.JOSDK).stream()
              .map(
                  contender ->
                      new Site(contender, lab.plane.newNamespace(), lab.plane.newUser("operator")))
              .toList();
      sites.forEach(site -> lab.plane.grantClusterWide(site.user().name(), "*", "*.*"));
      Map<Contender, Long> toConverge = new EnumMap<>(Contender.class);
      for (Site site : sites) {
        toConverge.put(site.contender(), converge(series, lab, site, running));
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
      if (toConverge.size() == 2) {
        series
            .results()
            .add(
                new Results.Figure(
                    "operator: requests to converge against Java Operator SDK",
                    1.5,
                    requireNonNull(toConverge.get(Contender.KUBEDYN))
                        / (double) requireNonNull(toConverge.get(Contender.JOSDK))));
      }
    } finally {
      running.forEach(Jvm::close);
    }
  }

  private static long converge(Series series, Lab lab, Site site, List<Jvm> running)
      throws IOException, InterruptedException {
    RequestLog log = lab.plane.requests();
    Jvm jvm = start(series, lab, site, running);
    long start = System.nanoTime();
    try (PodRunner pods = lab.plane.runPods(site.namespace())) {
      List<KubeObject> owners =
          IntStream.range(0, OWNERS)
              .mapToObj(
                  i ->
                      KubeObject.of(Databases.GROUP + "/v1", "Database", "db" + i)
                          .withNamespace(site.namespace())
                          .with("spec.size", 1))
              .toList();
      lab.kube.applier().apply(owners);
      lab.kube.waiter().awaitAll(owners, Conditions.status("Ready"), Duration.ofMinutes(5));
    }
    Duration taken = Duration.ofNanos(System.nanoTime() - start);
    awaitQuiet(site, log);
    record(
        series, "operator: converge " + OWNERS + " owners", site, taken, log, jvm.peakMegabytes());
    return count(site, log);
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
