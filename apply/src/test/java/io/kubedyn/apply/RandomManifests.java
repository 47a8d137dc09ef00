package io.kubedyn.apply;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Realistic objects that differ at random in the ways in which people change their manifests. */
final class RandomManifests {
  private static final Pattern CHOICE = Pattern.compile("<([^<>]*)>");

  /** Each {@code <a|b>} is a choice. */
  private static final String POD =
      """
     {metadata: {labels: {app: a<|, tier: web>}<|, annotations: {}|, annotations: {a: <x|z>}|, annotations: null>},
      spec: {$RESTART <|serviceAccountName: <a|b>,|serviceAccount: <a|b>,> <||hostNetwork: false,> <||nodeSelector: {<|disk: ssd>},>
        <||automountServiceAccountToken: <false|true|null>,> <||tolerations: [<|{key: a, operator: Exists}>],>
        <||securityContext: {<|runAsUser: <0|1>|seccompProfile: {type: RuntimeDefault}|seccompProfile: {type: Localhost, localhostProfile: p}>},>
        <||terminationGracePeriodSeconds: <30|5>,> <||imagePullSecrets: [{name: a}<|, {name: b}>],>
        volumes: [{name: v<|, emptyDir: {}|, emptyDir: {medium: Memory}|, configMap: {name: c}|, secret: {secretName: s}|, hostPath: {path: /a}|, projected: {sources: [{serviceAccountToken: {path: t<|, expirationSeconds: 700>}}]}>}],
        <||initContainers: [{name: init, image: "<a|a:1>"}],>
        containers: [<||{name: side, image: "s:1"},> {name: main, image: "<web|web:1|web:2|web:latest|r.example:5000/web>" <||, imagePullPolicy: <Always|Never>>
          <|, env: [<|{name: B, value: ""},> {name: A, <value: x|value: z|valueFrom: {fieldRef: {fieldPath: metadata.name}}|valueFrom: {secretKeyRef: {name: s, key: k<|, optional: <true|false>>}}>}]>
          <|, ports: [{containerPort: <80|81><|, name: http><|, protocol: <TCP|UDP>>}]|, ports: []> <||, args: [<|a|a, b>]>
          <|, resources: {<|limits: {cpu: <1|500m|"0.5">}|requests: {memory: 1Gi}>}>
          <|, readinessProbe: {<httpGet: {port: 80<|, path: /ok>}|tcpSocket: {port: 80}|exec: {command: [a]}><|, initialDelaySeconds: <0|3>><|, periodSeconds: 5>}>
          <|, volumeMounts: [{name: v, mountPath: </a|/b><|, readOnly: <true|false>>}]>}]}}
     """;

  private static final String SELECTOR =
      "selector: {matchLabels: {app: a}}, template: " + POD.replace("$RESTART", "");

  private static final List<String> KINDS =
      List.of(
          "apiVersion: apps/v1, kind: Deployment, spec: {paused: true, replicas: <0|1>, <|strategy: {<|type: Recreate|type: RollingUpdate|rollingUpdate: {maxSurge: 1}|type: Recreate, rollingUpdate: null>},> <|revisionHistoryLimit: <10|2>,>"
              + SELECTOR
              + "}",
          "apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: 0, serviceName: s, volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}], <|updateStrategy: {<|type: OnDelete|type: RollingUpdate|type: RollingUpdate, rollingUpdate: {partition: 1}>},>"
              + SELECTOR
              + "}",
          "apiVersion: apps/v1, kind: DaemonSet, spec: {<|updateStrategy: {<|type: OnDelete|type: RollingUpdate|rollingUpdate: {maxUnavailable: 2}>},> <|minReadySeconds: <0|5>,>"
              + SELECTOR
              + "}",
          "apiVersion: batch/v1, kind: CronJob, spec: {schedule: '0 0 29 2 *', <|suspend: <true|false>,> <|concurrencyPolicy: Forbid,> jobTemplate: {spec: {<|backoffLimit: 1,> template: "
              + POD.replace("$RESTART", "restartPolicy: <Never|OnFailure>,")
              + "}}}",
          """
  apiVersion: v1, kind: Service, spec: {<|selector: {app: <a|b>},> <|publishNotReadyAddresses: <true|false>,>
    <|type: ClusterIP,|clusterIP: "",|type: NodePort, <|externalTrafficPolicy: Local,>|type: LoadBalancer, <|externalTrafficPolicy: Local,>|type: ExternalName, externalName: a.example,>
    <||sessionAffinity: <None|ClientIP>,> ports: [{name: <http|web>, port: <80|81><|, targetPort: <8080|http>>}<|, {name: dns, port: 53, protocol: <TCP|UDP>}>]}
  """,
          """
  apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {<|policyTypes: [<Ingress|Egress|Ingress, Egress>],>
    <|ingress: [<|{}|{ports: [{port: 80<|, protocol: UDP>}]}>],> <|egress: [<|{}|{to: [{podSelector: {}}]}>],> podSelector: {<|matchLabels: {app: <a|b>}>}}
  """,
          """
  apiVersion: $NS.example.com/v1, kind: Widget, spec: {size: <1|2> <|, auto: <null|{}|{heal: <true|false>}>> <|, tags: <null|[]|[a]>>
    <|, mode: <fast|slow>> <|, rules: [{name: a<|, action: <keep|drop>>}]> <|, members: [{name: <a|b><|, weight: 2>}]> <|, values: {<|a: <1|{b: c}>>}>}
  """);

  /** The schema of the custom resources. */
  static final String WIDGET_SPEC =
      """
     {type: object, properties: {size: {type: integer}, mode: {type: string, default: fast},
       auto: {type: object, properties: {heal: {type: boolean}}}, tags: {type: array, items: {type: string}},
       values: {type: object, x-kubernetes-preserve-unknown-fields: true},
       rules: {type: array, items: {type: object, properties: {name: {type: string}, action: {type: string, default: keep}}}},
       members: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],
         items: {type: object, required: [name], properties: {name: {type: string}, weight: {type: integer, default: 1}}}}}}
     """;

  private RandomManifests() {}

  /** Two manifests of one kind, which share about half of their choices, or nearly all. */
  static List<String> pair(int seed) {
    String template =
        "{metadata: {name: a<|, labels: {<|a: b>}>}, " + KINDS.get(seed % KINDS.size()) + "}";
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    double changeRate = random.nextBoolean() ? 0.7 : 0.1;
    String first = template;
    String second = template;
    // Innermost first. Both texts lose the same choice each time.
    for (Matcher a = CHOICE.matcher(first), b = CHOICE.matcher(second);
        a.find() && b.find();
        a = CHOICE.matcher(first), b = CHOICE.matcher(second)) {
      String[] ofFirst = a.group(1).split("\\|", -1);
      int pick = random.nextInt(ofFirst.length);
      first = a.replaceFirst(Matcher.quoteReplacement(ofFirst[pick]));
      second =
          b.replaceFirst(
              Matcher.quoteReplacement(
                  b.group(1)
                      .split("\\|", -1)[
                      random.nextDouble() < changeRate ? random.nextInt(ofFirst.length) : pick]));
    }
    return List.of(first, second);
  }
}
