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

  static void run(Series series) throws IOException {
    try (Lab lab = new Lab()) {
      Waiting waiting = new Waiting(series, lab);
      waiting.measure();
    }
  }

  private void measure() throws IOException {
    Map<Contender, Jvm> jvms = new EnumMap<>(Contender.class);
    try {
      for (Contender contender :
          series.among(Contender.KUBEDYN, Contender.FABRIC8, Contender.OFFICIAL, Contender.FLOOR)) {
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
                .add(
                    "wait: last change to return",
                    entry.getKey(),
                    Sample.of(delay, log, jvm.peakMegabytes()));
          }
        }
      }
    } finally {
      jvms.values().forEach(Jvm::close);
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
