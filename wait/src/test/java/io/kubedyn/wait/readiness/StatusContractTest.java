package io.kubedyn.wait.readiness;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusContractTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      Ready    | {} | spec: {}                                   | InProgress: waiting for its controller to write the condition Ready
      Ready    | {} | status: {conditions: [<Issued=True>]}      | InProgress: waiting for its controller to write the condition Ready
      Ready    | {} | status: {conditions: [<Ready=True>]}       | Current: Ready=True
      Ready    | {} | spec: {suspend: true}                      | Current: unverified
      Denied Paused .version | {} | spec: {}                     | Current: unverified: by its CRD it is only configuration
      Approved Denied Ready  | {} | status: {conditions: [<Ready=True>]} | Current: Ready=True
      Installed Synced | {} | status: {conditions: [<Synced=True>]} | InProgress: waiting for its controller to write the condition Installed
      .phase   | {} | status: {id: 1}                            | InProgress: waiting for its controller to write status.phase
      .phase   | {} | status: {phase: Purple}                    | Current: unverified
      .phase   | {properties: {phase: {enum: [Purple, Ready]}}} | status: {phase: Purple} | InProgress: phase is Purple; waiting for Ready
      .phase   | {properties: {phase: {enum: [Running, Succeeded]}}} | status: {phase: Running} | InProgress: phase is Running; waiting for Succeeded
      .phase   | {properties: {phase: {enum: [Running, Failed]}}} | status: {phase: Running} | Current: phase is Running
      .job.state | {} | status: {job: {state: FAILED}}           | Failed: job.state is FAILED
      .readyToUse | {} | status: {readyToUse: false}             | InProgress: readyToUse is false
      .readyToUse | {} | status: {readyToUse: true}              | Current: readyToUse is true
      .version | {default: {observedGeneration: -1}} | status: {observedGeneration: -1} | InProgress: its controller has not observed
      .version | {properties: {conditions: {}, observedGeneration: {type: integer}}} | spec: {} | Current: unverified: by its CRD it is only configuration
      .version | {properties: {conditions: {}, id: {type: string}}} | spec: {} | InProgress: waiting for its controller to write a status
      Ready    | {properties: {observedGeneration: {}}} | metadata: {generation: 2}, status: {conditions: [<Ready=True>]} | Current: unverified: Ready=True, but
      """)
  void aCrdSaysWhatDecides(String columns, String schema, String fields, String expected) {
    Assessment assessment =
        Readiness.standard().withCrds(List.of(crd(columns, schema))).assess(widget(fields));

    assertThat(assessment.toString()).startsWith(expected);
    assertThat(assessment.isUnverified()).isEqualTo(expected.contains("unverified"));
  }

  @Test
  void strictRulesAcceptOnlyEvidenceOrConfiguration() {
    KubeObject silent = widget("spec: {}");

    assertThat(Readiness.strict().assess(silent).toString()).startsWith("InProgress: unverified");
    assertThat(Readiness.strict().withCrds(List.of(crd(".version", "{}"))).assess(silent).state())
        .isEqualTo(State.CURRENT);
    assertThat(Readiness.strict().assess(Samples.object("ConfigMap", "data: {}")).state())
        .isEqualTo(State.CURRENT);
  }

  @Test
  void kstatusTakesNoNoticeOfCrds() {
    assertThat(Readiness.kstatus().withCrds(List.of(crd("Ready", "{}"))).assess(widget("spec: {}")))
        .isEqualTo(Assessment.current("nothing to wait for"));
  }

  private static KubeObject widget(String fields) {
    return Samples.object("Widget.example.com", fields);
  }

  /** A column is a condition's type, or a path under the status. */
  private static KubeObject crd(String columns, String schema) {
    return Samples.object(
            "CustomResourceDefinition.apiextensions.k8s.io",
            "spec: {group: example.com, names: {kind: Widget}, versions: [{name: v1, schema: {openAPIV3Schema: {properties: {status: "
                + schema
                + "}}}}]}")
        .with(
            "spec.versions[0].additionalPrinterColumns",
            Stream.of(columns.split(" +"))
                .map(
                    column ->
                        Map.of(
                            "name",
                            "X",
                            "jsonPath",
                            column.startsWith(".")
                                ? ".status" + column
                                : ".status.conditions[?(@.type=='" + column + "')].status"))
                .toList());
  }
}
