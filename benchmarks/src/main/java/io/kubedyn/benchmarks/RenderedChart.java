package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.manifest.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A rendered chart in the forms that the contenders take. Its hooks are left out, since no node
 * runs their Jobs.
 */
record RenderedChart(
    String namespace, String title, List<KubeObject> objects, Path yaml, Path chart) {
  /** {@code revision} goes into an annotation of each object, so that an upgrade changes all. */
  static RenderedChart write(String namespace, Path file, int revision, Path folder)
      throws IOException {
    List<KubeObject> objects =
        Manifests.read(file).stream()
            .filter(object -> !object.annotations().containsKey("helm.sh/hook"))
            .map(object -> object.withAnnotation("example.com/revision", String.valueOf(revision)))
            .toList();
    String text = Manifests.toYaml(objects);
    Path chart = folder.resolve(namespace + revision);
    Files.writeString(
        Files.createDirectories(chart.resolve("templates")).resolve("all.yaml"),
        text.replace("{{", "{{ \"{{\" }}"));
    Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: chart, version: 1.0.0}");
    return new RenderedChart(
        namespace,
        file.getFileName().toString().replaceFirst("\\.\\w+$", ""),
        objects,
        Files.writeString(folder.resolve(namespace + revision + ".yaml"), text),
        chart);
  }

  Job job(Job.Verb verb, Path kubeconfig) {
    return new Job(verb, kubeconfig, namespace, yaml.toString());
  }

  /** A file with the path and the JSON of an object on each line. */
  Path requests(Lab lab) throws IOException {
    return Files.write(
        lab.folder.resolve(namespace + ".lines"),
        objects.stream()
            .map(
                object -> {
                  ResourceType type = lab.kube.mapper().resolve(object.gvk());
                  return (type.gvk().group().isEmpty() ? "api/" : "apis/")
                      + object.apiVersion()
                      + (type.isNamespaced()
                          ? "/namespaces/" + object.namespace().orElse(namespace)
                          : "")
                      + "/"
                      + type.plural()
                      + "/"
                      + object.name()
                      + " "
                      + object.toJson();
                })
            .toList());
  }
}
