package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.resource.Resource;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.wait.Poller;
import io.kubedyn.wait.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Has a warm contender wait for all the ConfigMaps to change, and changes them. The time runs from
 * the sending of the last change to the contender's return.
 */
final class Waiting {
  private static final int WARM_UPS = 3;

  private final Series series;
  private final Lab lab;
  private final List<KubeObject> objects;
  private final String namespace;
  private int round;

  private Waiting(Series series, Lab lab) throws IOException {
    this.series = series;
    this.lab = lab;
    this.objects = ConfigMaps.write(series.objects(), lab.folder).objects();
    this.namespace = lab.plane.newNamespace();
    lab.kube.applier().defaultNamespace(namespace).apply(objects);
  }

  static void run(Series series) throws IOException, InterruptedException {
    try (Lab lab = new Lab()) {
      Waiting waiting = new Waiting(series, lab);
      waiting.measureJava();
      // It takes three minutes, so it runs only when it is named with few others.
      if (series.contenders().contains(Contender.KUBECTL) && series.contenders().size() <= 2) {
        waiting.measureKubectl();
      }
    }
  }

  private void measureJava() throws IOException {
    Map<Contender, Jvm> jvms = new EnumMap<>(Contender.class);
    try {
      for (Contender contender :
          series.among(
              Contender.KUBEDYN, Contender.FABRIC8_16, Contender.OFFICIAL, Contender.FLOOR)) {
        jvms.put(contender, new Jvm(lab, contender, series.jvmFlags()));
      }
      // A few milliseconds are noisy, so there are three times the usual runs.
      for (int run = -WARM_UPS; run < 3 * series.runs(); run++) {
        for (Map.Entry<Contender, Jvm> entry : jvms.entrySet()) {
          Jvm jvm = entry.getValue();
          RequestLog log = lab.plane.requests();
          jvm.begin(nextJob());
          Instant lastChange = changeAllOnceWatched(log);
          Duration delay = Duration.between(lastChange, jvm.answer(objects.size()).ended());
          if (run >= 0) {
            series
                .results()
                .add(Row.WAIT, entry.getKey(), Sample.of(delay, log, jvm.peakMegabytes()));
          }
        }
      }
    } finally {
      jvms.values().forEach(Jvm::close);
    }
  }

  /** Once only: it waits for one object after another, which takes minutes. */
  private void measureKubectl() throws IOException, InterruptedException {
    RequestLog log = lab.plane.requests();
    try (Child child = Kubectl.start(lab, nextJob())) {
      Instant lastChange = changeAllOnceWatched(log);
      if (child.finish().size() != objects.size() || !child.succeeded()) {
        throw new IOException("kubectl wait failed: " + child.errors());
      }
      series
          .results()
          .add(
              Row.WAIT,
              Contender.KUBECTL,
              Sample.of(Duration.between(lastChange, Instant.now()), log, child.peakMegabytes()));
    }
  }

  private Job nextJob() {
    return new Job(Job.Verb.AWAIT, lab.kubeconfig(Network.LOOPBACK), namespace, "round-" + ++round);
  }

  private Instant changeAllOnceWatched(RequestLog log) {
    Poller.of("the contender's watch")
        .await(
            () ->
                log.entries().stream().anyMatch(request -> request.verb().equals("watch"))
                    ? Verdict.met("open")
                    : Verdict.pending("not open"),
            Duration.ofMinutes(1));
    List<KubeObject> changed =
        objects.stream().map(object -> object.with("data.state", "round-" + round)).toList();
    lab.kube.applier().defaultNamespace(namespace).apply(changed.subList(0, changed.size() - 1));
    Resource last =
        lab.kube
            .resources("configmaps")
            .inNamespace(namespace)
            .named(changed.get(changed.size() - 1).name());
    Patch patch = Patch.apply(changed.get(changed.size() - 1), "kubedyn");
    Instant sent = Instant.now();
    last.patch(patch);
    return sent;
  }
}
