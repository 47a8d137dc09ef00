package io.kubedyn.benchmarks;

/** Who is measured. */
enum Contender {
  KUBEDYN("kubedyn"),
  KUBECTL("kubectl"),
  FABRIC8("fabric8"),
  FABRIC8_16("fabric8 x16"),
  OFFICIAL("official x16"),
  FLOOR("floor");

  final String label;

  Contender(String label) {
    this.label = label;
  }

  boolean isFabric8() {
    return this == FABRIC8 || this == FABRIC8_16;
  }

  boolean isJavaPeer() {
    return isFabric8() || this == OFFICIAL;
  }
}
