package io.kubedyn.wait.readiness;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.StatusDetail;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The checks for some kinds of one group. The first that holds decides.
 *
 * @param source names the file in verdicts
 * @param otherwiseBusy whether an object is InProgress if no check holds, and is not left to the
 *     general rules
 */
record CatalogueEntry(
    String source, String group, List<String> kinds, List<Check> checks, boolean otherwiseBusy) {
  record Check(State state, List<FieldTest> tests) {}

  /**
   * @param holds is given the whole tree, since it may compare two fields
   */
  record FieldTest(FieldPath path, Predicate<JsonElement> holds) {}

  boolean covers(GroupVersionKind gvk) {
    return gvk.group().equals(group) && kinds.contains(gvk.kind());
  }

  /** Empty if the general rules' assessment stands. */
  Optional<Assessment> assess(Observed it, Assessment general) {
    JsonElement tree = it.object().toJsonTree();
    return Conventions.staleness(it)
        .or(
            () ->
                checks.stream()
                    .filter(
                        check -> check.tests().stream().allMatch(test -> test.holds().test(tree)))
                    .findFirst()
                    .map(check -> decided(check, it, tree)))
        .or(
            () ->
                otherwiseBusy
                    ? Optional.of(
                        Assessment.inProgress(
                            general.state() == State.CURRENT ? awaited(tree) : general.reason()))
                    : Optional.empty())
        .map(
            assessment ->
                assessment.noting("by catalogue " + source).by("catalogue " + source, true));
  }

  private static Assessment decided(Check check, Observed it, JsonElement tree) {
    String reason = Reasons.explained(describe(check, tree), it.text("reason"), it.text("message"));
    return switch (check.state()) {
      case CURRENT -> Assessment.current(reason);
      case FAILED -> Assessment.failed(reason);
      default -> Assessment.inProgress(reason);
    };
  }

  private String awaited(JsonElement tree) {
    return checks.stream()
        .filter(check -> check.state() == State.CURRENT)
        .reduce((earlier, later) -> later)
        .map(check -> Reasons.explained("not ready yet: " + describe(check, tree), "", ""))
        .orElse("not ready yet");
  }

  private static String describe(Check check, JsonElement tree) {
    return check.tests().stream()
        .map(
            test -> {
              JsonElement value = test.path().find(tree);
              JsonElement holder =
                  test.path().parent().map(parent -> parent.find(tree)).orElse(null);
              // A condition has its explanation beside its status.
              String detail = Json.at(holder, "type") == null ? "" : StatusDetail.detail(holder);
              return test.path()
                  + " is "
                  + (Json.isEmpty(value)
                      ? "not set"
                      : value instanceof JsonPrimitive scalar
                          ? scalar.getAsString() + detail
                          : Json.write(requireNonNull(value)));
            })
        .collect(joining(", "));
  }
}
