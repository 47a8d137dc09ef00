package io.kubedyn.wait.readiness;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
      .version | {properties: {conditions: {}, observedGeneration: {type: integer}}} | spec: {} | InProgress: waiting for its controller to write a status
      .version | {properties: {conditions: {}, observedGeneration: {}, validationMessages: {}}} | spec: {} | Current: unverified: by its CRD it is only configuration
      .version | {properties: {conditions: {}, id: {type: string}}} | spec: {} | InProgress: waiting for its controller to write a status
      Ready    | {properties: {observedGeneration: {}}} | metadata: {generation: 2}, status: {conditions: [<Ready=True>]} | Current: unverified: Ready=True, but
      Sync=.sync.status Health=.health.status | {} | status: {sync: {status: Synced}} | InProgress: waiting for its controller to write status.health.status
      Sync=.sync.status Health=.health.status | {} | status: {health: {status: Healthy}} | Current: unverified
      Sync=.sync.status Health=.health.status | {} | status: {sync: {status: Synced}, health: {status: Suspended}} | Current: unverified
      Sync=.sync.status Health=.health.status | {} | status: {sync: {status: Synced}, health: {status: Healthy}} | Current: sync.status is Synced
      .phase .ready:boolean | {} | status: {phase: Created}      | InProgress: waiting for its controller to write status.ready
      .phase .ready:boolean | {} | status: {phase: Created, ready: true} | Current: phase is Created
      Ready=.readyReplicas:integer | {} | spec: {replicas: 3}, status: {phase: Running} | InProgress: readyReplicas is 0 of 3
      Ready=.readyInstances:integer | {} | spec: {instances: 3}, status: {readyInstances: 0, conditions: [<Initialized=True>]} | InProgress: readyInstances is 0 of 3
      Ready=.ready:integer | {} | spec: {replicas: 3}, status: {ready: 2} | InProgress: ready is 2 of 3
      Ready=.ready:integer | {} | spec: {replicas: 3}, status: {ready: 3} | Current: ready is 3 of 3
      Ready=.ready:integer | {} | spec: {replicas: 0}, status: {phase: Running} | Current: phase is Running
      Ready=.readyShards:integer | {} | spec: {replicas: 3}, status: {phase: Running, readyShards: 1} | Current: phase is Running
      Ready=.readyShards:integer | {} | status: {phase: Running} | InProgress: readyShards is 0
      .phase   | {properties: {phase: {enum: [Created, Scheduled, Succeeded]}}} | status: {phase: Created} | InProgress: phase is Created; waiting for Succeeded
      .phase   | {properties: {phase: {enum: [Scheduled, Running]}}} | status: {phase: Scheduled} | InProgress: phase is Scheduled; waiting for Running
      .phase   | {properties: {phase: {enum: [Accepted, Ready]}}} | status: {phase: Accepted} | InProgress: phase is Accepted; waiting for Ready
      .phase   | {properties: {phase: {enum: [Created, Accepted, Rejected]}}} | status: {phase: Accepted} | Current: phase is Accepted
      Ready=Published | {} | status: {conditions: [<Published=False>, <Accepted=True>]} | InProgress: Published=False
      Ready=Operable | {} | spec: {}                             | InProgress: waiting for its controller to write the condition Operable
      Ready=Operable | {} | status: {conditions: [<Operable=True>]} | Current: Operable=True
      Ready=.part.conditions[?(.type=='Up')].status | {} | status: {phase: Running} | InProgress: waiting for its controller to write status.part.conditions[Up]
      Ready=.part.conditions[?(.type=='Up')].status | {} | status: {part: {conditions: [<Up=True>]}} | Current: part.conditions[Up] is True
      .unhealthy:boolean | {} | status: {unhealthy: true}        | InProgress: unhealthy is true
      .unavailable:boolean | {} | status: {unavailable: true}    | InProgress: unavailable is true
      .unavailable:boolean | {} | status: {unavailable: false}   | Current: unavailable is false
      .phase .degraded:boolean | {} | status: {phase: Running, degraded: true} | InProgress: degraded is true
      .phase   | {default: {}, properties: {phase: {default: Active}, x: {default: {}, properties: {m: {default: 0}}}}} | status: {phase: Active, x: {m: 0}} | InProgress: waiting for its controller to write a status
      .version | {properties: {status: {default: Active}}} | status: {status: Active} | Current: unverified
      Ready Paused=.pauseStatus:boolean | {} | status: {pauseStatus: false, conditions: [<Ready=True>]} | Current: Ready=True
      Ready .lastBackupStatus | {} | status: {lastBackupStatus: Unknown, conditions: [<Ready=True>]} | Current: Ready=True
      Ready .backupStatus | {} | status: {backupStatus: Pending, conditions: [<Ready=True>]} | Current: Ready=True
      Ready .phase | {} | status: {phase: Upgrading, conditions: [<Ready=True>]} | InProgress: phase is Upgrading
      .phase .lastBackupStatus .upgradeAvailable:boolean | {} | status: {phase: Running, lastBackupStatus: Unknown, upgradeAvailable: false} | Current: phase is Running
      .version | {} | status: {conditions: []}                   | Current: unverified: by its CRD it is only configuration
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

  /** A column is a condition's type, or a path under the status, as in {@code Title=.path:type}. */
  private static KubeObject crd(String columns, String schema) {
    return Samples.object(
            "CustomResourceDefinition.apiextensions.k8s.io",
            "spec: {group: example.com, names: {kind: Widget}, versions: [{name: v1, schema: {openAPIV3Schema: {properties: {status: "
                + schema
                + "}}}}]}")
        .with(
            "spec.versions[0].additionalPrinterColumns",
            Stream.of(columns.split(" +")).map(StatusContractTest::column).toList());
  }

  private static Map<String, String> column(String text) {
    Matcher parts = Pattern.compile("(?:(\\w+)=)?([^:]+)(?::(\\w+))?").matcher(text);
    assertThat(parts.matches()).isTrue();
    String shown = parts.group(2);
    return Map.of(
        "name",
        Objects.requireNonNullElse(parts.group(1), "X"),
        "type",
        Objects.requireNonNullElse(parts.group(3), "string"),
        "jsonPath",
        shown.startsWith(".")
            ? ".status" + shown
            : ".status.conditions[?(@.type=='" + shown + "')].status");
  }
}
