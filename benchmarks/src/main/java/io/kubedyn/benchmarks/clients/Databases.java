package io.kubedyn.benchmarks.clients;

/**
 * What both operators make of a Database: a ConfigMap, a Service, and a Deployment that needs the
 * ConfigMap.
 */
public final class Databases {
  public static final String GROUP = "bench.example.com";
  static final String LABEL = "bench.example.com/managed";

  private Databases() {}

  static String configMap(String namespace, String name) {
    return object("v1", "ConfigMap", namespace, name, "'data': {'size': '1'}");
  }

  static String service(String namespace, String name) {
    return object(
        "v1",
        "Service",
        namespace,
        name,
        "'spec': {'clusterIP': 'None', 'selector': {'app': '$N'}, 'ports': [{'port': 5432}]}");
  }

  static String deployment(String namespace, String name) {
    return object(
        "apps/v1",
        "Deployment",
        namespace,
        name,
        "'spec': {'replicas': 1, 'selector': {'matchLabels': {'app': '$N'}}, 'template': {'metadata': {'labels': {'app': '$N'}},"
            + " 'spec': {'containers': [{'name': 'db', 'image': 'db:1'}]}}}");
  }

  private static String object(
      String apiVersion, String kind, String namespace, String name, String content) {
    return "{'apiVersion': '%s', 'kind': '%s', 'metadata': {'namespace': '%s', 'name': '$N', 'labels': {'%s': 'true'}}, %s}"
        .formatted(apiVersion, kind, namespace, LABEL, content)
        .replace("$N", name)
        .replace('\'', '"');
  }
}
