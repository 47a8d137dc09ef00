package io.kubedyn.wait.readiness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Scores the standard rules on states of custom resources that Argo CD's contributors labelled. */
@EnabledIfSystemProperty(
    named = "kubedyn.shared",
    matches = ".+",
    disabledReason = "needs the labelled custom resources")
class LabelledResourcesTest {
  private record Case(String group, String label, State state) {
    boolean healthy() {
      return label.equals("Healthy");
    }

    boolean agrees() {
      return healthy() == (state == State.CURRENT);
    }
  }

  @Test
  void agreesWithTheLabels() throws IOException {
    check("all", cases(), 85, 5);
  }

  /** Every third group was set aside when the rules were written. Do not tune on those. */
  @Test
  void agreesOnTheGroupsThatWereHeldOut() throws IOException {
    List<Case> cases = cases();
    List<String> groups = cases.stream().map(Case::group).distinct().sorted().toList();

    check(
        "held out", cases.stream().filter(c -> groups.indexOf(c.group()) % 3 == 2).toList(), 78, 8);
  }

  private static void check(String name, List<Case> cases, double agreement, double hanging) {
    List<Case> healthy = cases.stream().filter(Case::healthy).toList();
    List<Case> sound = cases.stream().filter(c -> !c.label().equals("Degraded")).toList();
    double agreed = percent(name + ", agree", cases, Case::agrees);
    double hung = percent(name + ", healthy but not Current", healthy, c -> !c.agrees());
    double failed =
        percent(name + ", not degraded but Failed", sound, c -> c.state() == State.FAILED);

    assertThat(agreed).isGreaterThanOrEqualTo(agreement);
    assertThat(hung).isLessThanOrEqualTo(hanging);
    assertThat(failed).isLessThanOrEqualTo(3);
  }

  private static double percent(String name, List<Case> cases, Predicate<Case> test) {
    long count = cases.stream().filter(test).count();
    System.out.printf("%s: %d of %d%n", name, count, cases.size());
    return 100.0 * count / cases.size();
  }

  private static List<Case> cases() throws IOException {
    Path file = Path.of(System.getProperty("kubedyn.shared"), "readiness/custom-resources.jsonl");
    List<Case> cases = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      JsonObject row = Json.parse(line).getAsJsonObject();
      KubeObject object = KubeObject.fromJson(row.getAsJsonObject("object"));
      State state = Readiness.standard().assess(object).state();
      cases.add(new Case(object.gvk().group(), Json.text(row, "health"), state));
    }
    return cases;
  }
}
