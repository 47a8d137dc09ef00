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

  private void took(Contender contender, double... seconds) {
    for (double time : seconds) {
      results.add("create", contender, new Sample(time, 1003, 1000, 2, 90));
    }
  }
}
