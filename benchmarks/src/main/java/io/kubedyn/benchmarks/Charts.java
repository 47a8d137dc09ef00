package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.internal.Helm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Installs real charts with kubedyn and with Helm 4, each time on a new control plane, and applies
 * them again.
 */
final class Charts {
  private Charts() {}

  static void run(Series series, Map<String, Path> filesByNamespace)
      throws IOException, InterruptedException {
    if (filesByNamespace.isEmpty()) {
      System.err.println("skipping the charts: no --chart was given");
      return;
    }
    for (Network network : Network.values()) {
      for (int run = 0; run < series.runs(); run++) {
        for (Contender contender : series.among(Contender.KUBEDYN, Contender.HELM)) {
          try (Lab lab = new Lab()) {
            for (Map.Entry<String, Path> chart : filesByNamespace.entrySet()) {
              measure(series, lab, network, contender, chart.getKey(), chart.getValue());
            }
          }
        }
      }
    }
  }

  private static void measure(
      Series series, Lab lab, Network network, Contender contender, String namespace, Path file)
      throws IOException, InterruptedException {
    // No kubelet runs here, so a hook's Job would never end.
    List<String> documents =
        Stream.of(Files.readString(file).split("(?m)^---\\s*$", -1))
            .filter(text -> !text.contains("helm.sh/hook"))
            .toList();
    String text = String.join("---", documents);
    Path chart =
        Files.createDirectories(lab.folder.resolve(namespace).resolve("templates"))
            .resolveSibling(".")
            .normalize();
    Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: chart, version: 1.0.0}");
    Files.writeString(chart.resolve("templates/all.yaml"), text.replace("{{", "{{ \"{{\" }}"));
    Path rendered = Files.writeString(lab.folder.resolve(namespace + ".yaml"), text);
    int objects = Manifests.read(rendered).size();
    lab.kube.resource(KubeObject.of("v1", "Namespace", namespace)).apply();
    Path kubeconfig = lab.kubeconfig(network);
    for (String row : List.of(Row.CHART, Row.CHART_AGAIN)) {
      Sample sample =
          contender == Contender.HELM
              ? helm(
                  lab,
                  Helm.version4()
                      .command(
                          kubeconfig,
                          List.of(
                              "upgrade", "--install", namespace, chart.toString(), "-n", namespace))
                      .command())
              : series.cold(
                  lab,
                  contender,
                  new Job(Job.Verb.RELEASE, kubeconfig, namespace, rendered.toString()),
                  objects);
      series.results().add(row + file.getFileName() + network.suffix, contender, sample);
    }
  }

  private static Sample helm(Lab lab, List<String> command)
      throws IOException, InterruptedException {
    RequestLog log = lab.plane.requests();
    long start = System.nanoTime();
    try (Child child = new Child(command, lab.folder)) {
      child.finish();
      if (!child.succeeded()) {
        throw new IOException("Helm failed: " + child.errors());
      }
      return Sample.of(Duration.ofNanos(System.nanoTime() - start), log, child.peakMegabytes());
    }
  }
}
