package io.kubedyn.apply.internal.repair;

import static io.kubedyn.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplacementTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      q | pods=1,requests.cpu=500m | pods=1,requests.cpu=500m | true
      q | requests.cpu=600m        | requests.cpu=500m        | false
      q | requests.cpu=1           | pods=1                   | false
      r | pods=1                   | pods=1                   | false
      """)
  void aQuotaMustHaveRoomOnceTheOldObjectIsGone(
      String oldQuota, String wanted, String freed, boolean fits) {
    String refusal =
        "exceeded quota: %s, requested: %s, used: pods=2,requests.cpu=1, limited: pods=2,requests.cpu=1";

    assertThat(
            Replacement.fitsOnceFreed(
                refusal.formatted("q", wanted), refusal.formatted(oldQuota, freed)))
        .isEqualTo(fits);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      type: NodePort, ports: [{nodePort: 1}, {nodePort: 2}]  | type: NodePort, ports: [{}, {nodePort: 2}]
      type: NodePort, ports: [{nodePort: 1}, {nodePort: 1}]  | type: NodePort, ports: [{}, {nodePort: 1}]
      type: ClusterIP, ports: [{nodePort: 1}]                | type: ClusterIP, ports: [{nodePort: 1}]
      type: ClusterIP, clusterIP: 127.0.0.5                  | type: ClusterIP
      type: ClusterIP, clusterIP: 127.0.0.6                  | type: ClusterIP, clusterIP: 127.0.0.6
      """)
  void onlyWhatTheLiveServiceHoldsCountsAsFree(String asked, String validated) {
    KubeObject live =
        object("v1", "Service", "spec: {clusterIP: 127.0.0.5, ports: [{nodePort: 1}]}");

    assertThat(
            Replacement.withoutAllocationsOf(
                live, object("v1", "Service", "spec: {" + asked + "}")))
        .isEqualTo(object("v1", "Service", "spec: {" + validated + "}"));
  }
}
