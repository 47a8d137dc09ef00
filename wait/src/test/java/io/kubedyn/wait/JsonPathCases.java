package io.kubedyn.wait;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import java.util.Optional;
import java.util.stream.Stream;

/** One object, and what expressions say of it: here, and in kubectl. */
final class JsonPathCases {
  static final KubeObject WIDGET =
      KubeObject.fromJson(
          """
          {"apiVersion": "jsonpath.example.com/v1", "kind": "Widget",
           "metadata": {"name": "w", "labels": {"app.kubernetes.io/name": "shop"}},
           "status": {"phase": "Running", "replicas": 3, "big": 9007199254740993, "ratio": 0.00001,
             "ready": true, "padded": " x ", "query": "a=b", "nothing": null, "none": [],
             "loadBalancer": {"ingress": [{"hostname": "lb"}]}, "ports": [80, 443, 8080],
             "conditions": [
               {"type": "Ready", "status": "True", "age": 1, "fresh": true},
               {"type": "Synced", "status": "False", "age": 5, "fresh": false, "why": "drift"}]}}
          """);

  /** The outcome, then kubectl's where it differs, then the expression. */
  private static final String TABLE =
      """
      met     |         | {.status.phase}=Running
      pending |         | {.status.phase}=running
      met     |         | {status.phase}=Running
      met     |         | .status.phase=Running
      met     |         | status.phase=Running
      met     |         | {.status.phase}='Running'
      met     |         | {.status.phase}="Running"
      met     |         | {.status.replicas}=3
      met     |         | {.status.big}=9007199254740993
      pending |         | {.status.big}=9007199254740992
      met     |         | {.status.ratio}=1e-05
      met     |         | {.status.ready}=true
      met     |         | {.status.padded}=x
      met     |         | {.status.loadBalancer.ingress}
      met     |         | {.status.none}
      met     |         | {.status.nothing}
      met     |         | {.status.nothing}=<nil>
      pending |         | {.status.missing}
      pending |         | {.status.phase.deeper}=x
      met     |         | metadata.labels.app\\.kubernetes\\.io/name=shop
      met     |         | {.metadata.labels['app\\.kubernetes\\.io/name']}=shop
      met     |         | {.status['phase']}=Running
      met     |         | {.status['loadBalancer.ingress']}
      met     |         | {.metadata.labels.*}=shop
      met     |         | {..hostname}=lb
      met     |         | {.status.ports[1]}=443
      met     |         | {.status.ports[-1]}=8080
      met     |         | {.status.ports[1:2]}=443
      met     |         | {.status.ports[-1:]}=8080
      met     |         | {.status.ports[:-2]}=80
      met     |         | {.status.ports[1::2]}=443
      met     |         | {.status.loadBalancer.ingress[*].hostname}=lb
      pending |         | {.status.none[*]}
      met     |         | {.status.conditions[0,1].why}=drift
      met     |         | {.status.conditions[?(@.type=="Ready")].status}=True
      pending |         | {.status.conditions[?(@.type == 'Synced')].status}=True
      pending |         | {.status.conditions[?(@.type=="Other")].status}=True
      met     |         | {.status.conditions[?(@.age<5)].type}=Ready
      met     |         | {.status.conditions[?(@.age>1)].type}=Synced
      met     |         | {.status.conditions[?(@.fresh==false)].type}=Synced
      met     |         | {.status.conditions[?(@.why)].type}=Synced
      met     |         | {.status.ports[?(@>443)]}=8080
      failed  |         | {.status.conditions[*].status}=True
      failed  |         | {.status.ports[*]}
      failed  |         | {.status.ports}=80
      failed  |         | {.status.loadBalancer}=x
      failed  |         | {.status.phase[0]}=R
      failed  |         | {.status[?(@.phase=="Running")]}
      failed  |         | {.status.conditions[?(@.age=="1")].type}=Ready
      failed  |         | {.status.conditions[?(@.fresh>false)].type}=Ready
      invalid |         | {.status.phase}=
      invalid |         | {.status.phase}==Running
      invalid |         | {.status.phase=Running
      invalid |         | {.status.ports[x]}=80
      invalid |         | {.status.phase}{.status.ready}
      met     | invalid | '{.status.phase}'=Running
      met     | invalid | "{.status.phase}=Running"
      met     | invalid | {.status.query}=a=b
      met     | invalid | {.status.conditions[?(@.type!="Ready")].type}=Synced
      met     | invalid | {.status.conditions[?(@.age<=1)].type}=Ready
      met     | invalid | {.status.conditions[?(@.age>=5)].type}=Synced
      met     | pending | {$.status.phase}=Running
      met     | pending | {.metadata.labels['app.kubernetes.io/name']}=shop
      met     | pending | {.status.replicas}=3.0
      met     | failed  | {.status.conditions[?(@.age>1.5)].type}=Synced
      pending | failed  | {.status.none[0]}
      pending | failed  | {.status.ports[2:9]}=8080
      """;

  record Case(String expression, String outcome, String inKubectl) {}

  private JsonPathCases() {}

  static Stream<Case> all() {
    return TABLE
        .lines()
        .map(line -> line.split(" *\\| *", 3))
        .map(row -> new Case(row[2], row[0], row[1].isEmpty() ? row[0] : row[1]));
  }

  static String outcome(String expression, KubeObject object) {
    try {
      Verdict verdict = JsonPathCondition.parse(expression).evaluate(Optional.of(object));
      return verdict.isMet() ? "met" : verdict.isFailed() ? "failed" : "pending";
    } catch (InvalidInputException e) {
      return "invalid";
    }
  }
}
