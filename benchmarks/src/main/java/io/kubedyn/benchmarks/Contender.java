package io.kubedyn.benchmarks;

/** Who is measured. */
enum Contender {
  KUBEDYN("kubedyn"),
  KUBECTL("kubectl"),
  FABRIC8("fabric8"),
  FABRIC8_16("fabric8 x16"),
  OFFICIAL("official x16"),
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
          case FABRIC8, FABRIC8_16 -> "fabric8";
          case KUBEDYN -> "kubedyn";
          case JOSDK -> "josdk";
          default -> "official";
        }
        + ".classpath";
  }

  boolean isJavaPeer() {
    return this == FABRIC8 || this == FABRIC8_16 || this == OFFICIAL;
  }
}
