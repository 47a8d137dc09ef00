package io.kubedyn.examples.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StatusVerbTest {
  private static final String OBJECTS =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: shop}
      status: {phase: Failed, message: "out of\\tmemory\\n"}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      """;

  @Test
  void printsALineForEachObjectInOrderAndSucceedsWhateverTheStates() {
    String lines =
        """
        Failed\tPod shop/web\tphase is Failed: out of memory
        InProgress\tJob migrate\tnot started yet
        """;

    assertThat(Run.withInput(OBJECTS, "status", "-f", "-")).isEqualTo(new Run(0, lines, ""));
  }

  @Test
  void judgesAsKstatusOnRequest() {
    Run run = Run.withInput(OBJECTS, "status", "-f", "-", "--rules", "kstatus");

    assertThat(run.out()).startsWith("Current\tPod shop/web\t");
  }

  @Test
  void usesTheCrdsOfItsInputAndCanBeStrict() {
    String input =
        """
    {apiVersion: a.io/v1, kind: Due, metadata: {name: x}}
    ---
    {apiVersion: a.io/v1, kind: Unknown, metadata: {name: z}}
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: dues.a.io}
    spec: {group: a.io, names: {kind: Due}, versions: [{name: v1, additionalPrinterColumns: [{name: Phase, jsonPath: .status.phase}]}]}
    """;

    assertThat(Run.withInput(input, "status", "-f", "-").out())
        .hasLineCount(3)
        .contains("InProgress\tDue x", "Current\tUnknown z\tunverified");
    assertThat(Run.withInput(input, "status", "-f", "-", "--rules", "strict").out())
        .contains("InProgress\tUnknown z\tunverified");
  }

  @Test
  void unknownRulesAreWrongUsage() {
    Run run = Run.withInput(OBJECTS, "status", "-f", "-", "--rules", "helm");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("helm", "standard|kstatus");
  }
}
