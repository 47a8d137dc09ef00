package io.kubedyn.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ResultsTest {
  private final Results results = new Results(line -> {});

  @Test
  void aCellHoldsMediansAndTheRatioToKubedyn() {
    took(Contender.KUBEDYN, 9, 1, 2);
    took(Contender.KUBECTL, 4, 6);

    assertThat(results.table())
        .contains("| create | 2.00 s, 1003 req, 90 MB | 5.00 s (2.50x), 1003 req, 90 MB |");
  }

  @Test
  void aTargetIsHeldAgainstTheFastestJavaPeerAndLeftOutIfNotRun() {
    took(Contender.KUBEDYN, 3);
    took(Contender.FLOOR, 1);
    took(Contender.FABRIC8, 10);
    took(Contender.OFFICIAL, 4);

    assertThat(Targets.table(results, 1000).lines().skip(2))
        .containsExactly(
            "| create: time against the fastest Java peer | 0.7 | 0.75 | **missed** |",
            "| create: requests | 1015 | 1003 | met |",
            "| create: time against floor | 1.1 | 3 | **missed** |");
  }

  private void took(Contender contender, double... seconds) {
    for (double time : seconds) {
      results.add(Row.CREATE, contender, new Sample(time, 1003, 1000, 2, 90));
    }
  }
}
