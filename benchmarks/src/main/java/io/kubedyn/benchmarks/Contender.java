package io.kubedyn.benchmarks;

/** Who is measured. */
enum Contender {
  KUBEDYN("kubedyn"),
  LAUNCHER("examples/kubedyn"),
  KUBECTL("kubectl"),
  FABRIC8("fabric8"),
  OFFICIAL("official client"),
  FLOOR("floor"),
  HELM("Helm"),
  JOSDK("Java Operator SDK");

  final String label;

  Contender(String label) {
    this.label = label;
  }

  /** The floor takes OkHttp and Gson from the official client's jars. */
  String classPathFile() {
    return switch (this) {
          case FABRIC8 -> "fabric8";
          case KUBEDYN -> "kubedyn";
          case JOSDK -> "josdk";
          default -> "official";
        }
        + ".classpath";
  }
}
