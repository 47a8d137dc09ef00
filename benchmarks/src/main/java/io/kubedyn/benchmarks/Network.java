package io.kubedyn.benchmarks;

/** The way from a contender to the server. */
enum Network {
  LOOPBACK(""),
  DELAYED(", 20 ms");

  /** What a row's title ends in. */
  final String suffix;

  Network(String suffix) {
    this.suffix = suffix;
  }
}
