package io.kubedyn.wait.readiness;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scores the standard rules on states of custom resources that Argo CD's contributors labelled. */
@EnabledIfSystemProperty(
    named = "kubedyn.shared",
    matches = ".+",
    disabledReason = "needs the labelled custom resources")
class LabelledResourcesTest {
  /** Set aside before the rules for CRDs were written. Do not tune on these. */
  private static final Set<String> HELD_OUT =
      Set.of(
          "airlock.com",
          "atlasgo.io",
          "certmanager.k8s.io",
          "confluent.io",
          "coralogix.com",
          "flagger.app",
          "integreatly.org",
          "kubernetes-client.io",
          "openfaas.com",
          "pravega.io",
          "projectcontour.io",
          "sap.com",
          "strimzi.io");

  private record Case(KubeObject object, String label, Assessment assessment) {
    static Case of(JsonObject row, Readiness readiness) {
      KubeObject object = KubeObject.fromJson(row.getAsJsonObject("object"));
      return new Case(object, Json.text(row, "health"), readiness.assess(object));
    }

    String vendor() {
      String group = object.gvk().group();
      List<String> labels = List.of(group.split("\\.", -1));
      return String.join(
          ".",
          labels.subList(
              Math.max(0, labels.size() - (group.endsWith(".k8s.io") ? 3 : 2)), labels.size()));
    }

    boolean healthy() {
      return label.equals("Healthy");
    }

    boolean current() {
      return assessment.state() == State.CURRENT;
    }

    boolean verified() {
      return current() && !assessment.isUnverified();
    }

    boolean agrees() {
      return healthy() == current();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void scoresAsPublished(boolean heldOut) throws IOException {
    Readiness readiness = Readiness.standard().withCrds(crds());
    List<Case> cases =
        Stream.concat(rows("custom-resources"), rows("without-status"))
            .map(row -> Case.of(row, readiness))
            .filter(c -> HELD_OUT.contains(c.vendor()) == heldOut)
            .toList();

    List<Case> healthy = cases.stream().filter(Case::healthy).toList();
    double byVendor =
        cases.stream()
            .collect(groupingBy(Case::vendor, Collectors.averagingInt(c -> c.agrees() ? 100 : 0)))
            .values()
            .stream()
            .mapToDouble(share -> share)
            .average()
            .orElseThrow();
    System.out.printf(
        "%s: agreement by vendor %.1f%%%n", heldOut ? "held out" : "tuned on", byVendor);
    percent("agreement", cases, Case::agrees);
    double unreadyVerified =
        percent(
            "unready, verified", cases.stream().filter(c -> !c.healthy()).toList(), Case::verified);
    double healthyVerified = percent("healthy, verified", healthy, Case::verified);
    double healthyUnready = percent("healthy, not ready", healthy, c -> !c.current());
    double failed =
        percent(
            "not degraded, Failed",
            cases.stream().filter(c -> !c.label().equals("Degraded")).toList(),
            c -> c.assessment().state() == State.FAILED);

    // The bounds for the held-out vendors are the published figures.
    assertThat(byVendor).isGreaterThanOrEqualTo(heldOut ? 82.6 : 84);
    assertThat(unreadyVerified).isLessThanOrEqualTo(10);
    assertThat(healthyVerified).isGreaterThanOrEqualTo(60);
    assertThat(healthyUnready).isLessThanOrEqualTo(heldOut ? 13.9 : 8);
    assertThat(failed).isLessThanOrEqualTo(3);
  }

  /** Every fifth state was set aside before the catalogue was written. Do not tune on those. */
  @Test
  void theCatalogueScoresAsPublished() throws IOException {
    Readiness readiness =
        Readiness.standard().withCrds(rows("popular-crds").map(KubeObject::fromJson).toList());
    List<JsonObject> rows = rows("popular-kinds").toList();
    List<Case> cases =
        IntStream.range(0, rows.size())
            .filter(i -> i % 5 == 4)
            .mapToObj(i -> Case.of(rows.get(i), readiness))
            .toList();

    assertThat(percent("agreement", cases, Case::agrees)).isGreaterThanOrEqualTo(90);
    assertThat(
            percent(
                "unready, but ready",
                cases.stream().filter(c -> !c.healthy()).toList(),
                Case::current))
        .isLessThanOrEqualTo(10);
    assertThat(
            percent(
                "healthy, not ready",
                cases.stream().filter(Case::healthy).toList(),
                c -> !c.current()))
        .isLessThanOrEqualTo(5);
    assertThat(
            percent(
                "degraded, Failed",
                cases.stream().filter(c -> c.label().equals("Degraded")).toList(),
                c -> c.assessment().state() == State.FAILED))
        .isGreaterThanOrEqualTo(50);
  }

  @Test
  void configurationKindsAreNeverWaitedFor() throws IOException {
    List<KubeObject> crds = crds();
    Readiness strict = Readiness.strict().withCrds(crds);
    List<KubeObject> objects =
        crds.stream()
            .flatMap(crd -> StatusContract.of(crd).keySet().stream())
            .filter(gvk -> Set.of("networking.istio.io", "metallb.io").contains(gvk.group()))
            // MetalLB's own installation, and the kind that only reports.
            .filter(gvk -> !Set.of("MetalLB", "ServiceL2Status").contains(gvk.kind()))
            .map(gvk -> KubeObject.of(gvk.apiVersion(), gvk.kind(), "x"))
            .toList();

    assertThat(objects.stream().map(object -> object.gvk().groupKind()).distinct()).hasSize(15);
    assertThat(objects)
        .allSatisfy(object -> assertThat(strict.assess(object).state()).isEqualTo(State.CURRENT));
  }

  private static double percent(String name, List<Case> cases, Predicate<Case> test) {
    long count = cases.stream().filter(test).count();
    System.out.printf("  %s: %d of %d%n", name, count, cases.size());
    return 100.0 * count / cases.size();
  }

  private static List<KubeObject> crds() throws IOException {
    return rows("crds").map(KubeObject::fromJson).toList();
  }

  private static Stream<JsonObject> rows(String name) throws IOException {
    return Files.readAllLines(
            Path.of(System.getProperty("kubedyn.shared"), "readiness", name + ".jsonl"))
        .stream()
        .map(line -> Json.parse(line).getAsJsonObject());
  }
}
