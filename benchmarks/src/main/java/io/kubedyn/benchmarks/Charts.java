package io.kubedyn.benchmarks;

import static java.util.Objects.requireNonNull;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.core.KubeObject;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.internal.Helm;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Installs real charts, each time on a new control plane, and applies them again. kubedyn and the
 * floor run in a warm JVM, with a new connection.
 */
final class Charts implements AutoCloseable {
  private static final int WARM_UPS = 10;

  private final Series series;
  private final Lab home = new Lab();
  private final List<RenderedChart> charts = new ArrayList<>();
  private final List<RenderedChart> upgrades = new ArrayList<>();
  private final Map<Contender, Jvm> jvms = new EnumMap<>(Contender.class);

  Charts(Series series) throws IOException {
    this.series = series;
  }

  /**
   * Installs and applies each chart, until the compiler is quiet and the launcher has its archive.
   */
  void warmUp(Map<String, Path> filesByNamespace) throws IOException, InterruptedException {
    for (Map.Entry<String, Path> file : filesByNamespace.entrySet()) {
      charts.add(RenderedChart.write(file.getKey(), file.getValue(), 1, home.folder));
      upgrades.add(RenderedChart.write(file.getKey(), file.getValue(), 2, home.folder));
    }
    for (Contender contender : series.among(Contender.KUBEDYN, Contender.FLOOR)) {
      jvms.put(contender, new Jvm(home, contender, series.jvmFlags()));
    }
    createNamespaces(home);
    for (Contender contender :
        series.among(Contender.KUBEDYN, Contender.LAUNCHER, Contender.FLOOR)) {
      for (int round = 0; round < (contender == Contender.KUBEDYN ? WARM_UPS : 1); round++) {
        for (RenderedChart chart : round == 1 ? upgrades : charts) {
          var unused = install(home, Network.LOOPBACK, contender, chart);
        }
      }
    }
    // Its controllers would share the cores with those that are measured.
    home.plane.stop();
  }

  void installs() throws IOException, InterruptedException {
    for (Network network : series.networks()) {
      for (int run = 0; run < (network == Network.LOOPBACK ? series.runs() : 1); run++) {
        for (Contender contender :
            series.among(Contender.KUBEDYN, Contender.LAUNCHER, Contender.HELM, Contender.FLOOR)) {
          try (Lab lab = new Lab()) {
            createNamespaces(lab);
            for (RenderedChart chart : charts) {
              for (String step :
                  contender == Contender.FLOOR
                      ? List.of("first install")
                      : List.of("first install", "unchanged")) {
                series
                    .results()
                    .add(
                        step + ": " + chart.title() + network.suffix,
                        contender,
                        install(lab, network, contender, chart));
              }
            }
          }
        }
      }
    }
  }

  /** Of the first chart. Neither tool waits for readiness. */
  void lifeOfARelease() throws IOException, InterruptedException {
    RenderedChart first = charts.get(0);
    for (Contender contender : series.among(Contender.KUBEDYN, Contender.HELM)) {
      try (Lab lab = new Lab()) {
        createNamespaces(lab);
        for (int run = 0; run < series.runs(); run++) {
          var unused = release(lab, contender, Job.Verb.DEPLOY, first);
          series
              .results()
              .add(
                  "release upgrade: " + first.title(),
                  contender,
                  release(lab, contender, Job.Verb.DEPLOY, upgrades.get(0)));
          series
              .results()
              .add(
                  "release rollback: " + first.title(),
                  contender,
                  release(lab, contender, Job.Verb.ROLLBACK, first));
          series
              .results()
              .add(
                  "release uninstall: " + first.title(),
                  contender,
                  release(lab, contender, Job.Verb.UNINSTALL, first));
          // Helm does not wait for what it deletes.
          lab.kube
              .waiter()
              .awaitAll(
                  first.objects().stream()
                      .map(object -> object.withNamespace(first.namespace()))
                      .toList(),
                  Conditions.deleted(),
                  Duration.ofMinutes(1));
        }
      }
    }
  }

  private Sample install(Lab lab, Network network, Contender contender, RenderedChart chart)
      throws IOException, InterruptedException {
    Path kubeconfig = lab.kubeconfig(network);
    return switch (contender) {
      case HELM -> helm(lab, kubeconfig, chart, Job.Verb.DEPLOY);
      case LAUNCHER ->
          process(
              lab,
              List.of(
                  System.getProperty("kubedyn.launcher", "examples/kubedyn"),
                  "apply",
                  "--kubeconfig=" + kubeconfig,
                  "-n",
                  chart.namespace(),
                  "--prune=release",
                  "--field-manager=bench",
                  "-f",
                  chart.yaml().toString()));
      case FLOOR ->
          warm(
              lab,
              contender,
              new Job(Job.Verb.WRITE, kubeconfig, "", chart.requests(lab).toString()),
              chart);
      default -> warm(lab, contender, chart.job(Job.Verb.APPLY_SET, kubeconfig), chart);
    };
  }

  private Sample release(Lab lab, Contender contender, Job.Verb verb, RenderedChart chart)
      throws IOException, InterruptedException {
    return contender == Contender.HELM
        ? helm(lab, lab.plane.kubeconfig(), chart, verb)
        : warm(lab, contender, chart.job(verb, lab.plane.kubeconfig()), chart);
  }

  private Sample warm(Lab lab, Contender contender, Job job, RenderedChart chart)
      throws IOException {
    return requireNonNull(jvms.get(contender)).warm(lab, job, chart.objects().size());
  }

  private void createNamespaces(Lab lab) {
    charts.forEach(
        chart -> lab.kube.resource(KubeObject.of("v1", "Namespace", chart.namespace())).apply());
  }

  private static Sample helm(Lab lab, Path kubeconfig, RenderedChart chart, Job.Verb verb)
      throws IOException, InterruptedException {
    List<String> arguments =
        new ArrayList<>(
            verb == Job.Verb.DEPLOY
                ? List.of("upgrade", "--install", chart.namespace(), chart.chart().toString())
                : List.of(verb.name().toLowerCase(Locale.ROOT), chart.namespace()));
    arguments.add("--namespace=" + chart.namespace());
    return process(lab, Helm.version4().command(kubeconfig, arguments).command());
  }

  private static Sample process(Lab lab, List<String> command)
      throws IOException, InterruptedException {
    RequestLog log = lab.plane.requests();
    long start = System.nanoTime();
    try (Child child = new Child(command, lab.folder)) {
      child.finish();
      if (!child.succeeded()) {
        throw new IOException(command.get(0) + " failed: " + child.errors());
      }
      return Sample.of(Duration.ofNanos(System.nanoTime() - start), log, child.peakMegabytes());
    }
  }

  @Override
  public void close() throws IOException {
    jvms.values().forEach(Jvm::close);
    home.close();
  }
}
