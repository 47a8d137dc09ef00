package io.kubedyn.wait.cel;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.compat.Libraries;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.core.internal.yaml.Document;
import io.kubedyn.core.internal.yaml.DocumentException;
import io.kubedyn.core.internal.yaml.Documents;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.readiness.Assessment;
import io.kubedyn.wait.readiness.Readiness;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Conditions and readiness rules as CEL expressions, whose variables are an object's top-level
 * fields.
 *
 * <pre>{@code
 * waiter.await(ref, Cel.condition("status.readyReplicas == spec.replicas"), timeout);
 * }</pre>
 *
 * <p>An expression that reads a field which the object lacks is pending, or InProgress. One that
 * cannot be evaluated, or takes over a million steps, fails.
 */
public final class Cel {
  private static final Set<String> KEYS =
      Set.of("apiVersion", "kind", "current", "inProgress", "failed");

  private record Check(String group, String kind, Map<String, Expression> expressions)
      implements Readiness.Rule {
    boolean covers(GroupVersionKind gvk) {
      return gvk.group().equals(group) && (kind.isEmpty() || gvk.kind().equals(kind));
    }

    @Override
    public Assessment assess(KubeObject object) {
      for (Map.Entry<String, Expression> entry : expressions.entrySet()) {
        Expression.Result result = entry.getValue().evaluate(object);
        Optional<Assessment> decided =
            switch (result.outcome()) {
              case FALSE -> Optional.empty();
              case MISSING -> Optional.of(Assessment.inProgress(result.reason()));
              case ERROR -> Optional.of(Assessment.failed(result.reason()));
              case TRUE ->
                  Optional.of(
                      switch (entry.getKey()) {
                        case "current" -> Assessment.current(result.reason());
                        case "failed" -> Assessment.failed(result.reason());
                        default -> Assessment.inProgress(result.reason());
                      });
            };
        if (decided.isPresent()) {
          return decided.get();
        }
      }
      return Assessment.inProgress("not yet: " + expressions.get("current"));
    }
  }

  private Cel() {}

  /**
   * A condition that is met when the expression is true.
   *
   * @param expression a boolean CEL expression, such as {@code status.phase == 'Ready'}
   * @throws InvalidInputException with the position, if the expression is malformed or not a
   *     boolean
   * @throws ConfigException if {@code dev.cel:cel} is missing from the classpath or too old
   */
  public static Condition condition(String expression) {
    checkLibrary();
    Expression compiled = Expression.compile(expression);
    return Conditions.onObject(
        object -> {
          Expression.Result result = compiled.evaluate(object);
          return switch (result.outcome()) {
            case TRUE -> Verdict.met(result.reason());
            case FALSE, MISSING -> Verdict.pending(result.reason());
            case ERROR -> Verdict.failed(result.reason());
          };
        });
  }

  /**
   * Adds Flux's {@code healthCheckExprs} to readiness rules.
   *
   * <p>Only the group of {@code apiVersion} counts. A rule without {@code kind} covers the group,
   * and one with a kind goes first. {@code inProgress}, {@code failed} and {@code current} are
   * tried in that order. If none holds, or a field is missing, the object is InProgress. A null
   * counts as missing where the expression cannot use it, as in {@code
   * status.conditions.exists(…)}. A bad expression or literal pattern is refused when it is loaded,
   * with its line and column. An expression has at most 10,000 characters. An evaluation fails if
   * it takes over a million steps, or builds a value of over ten million characters. Large values
   * cost more steps, and a search costs the product of its operands' sizes. The standard macros,
   * optionals, and the string and set extensions are there; Kubernetes' own CEL libraries are not.
   *
   * @param base the rules for the kinds that the expressions do not cover
   * @param yaml the list itself, a mapping with the key {@code healthCheckExprs}, or a whole
   *     Kustomization or HelmRelease
   * @return new rules; {@code base} is not changed
   * @throws InvalidInputException if there is no rule, or one is malformed; it names the rule, and
   *     the position in its expression
   * @throws ConfigException if {@code dev.cel:cel} is missing from the classpath or too old
   */
  public static Readiness healthChecks(Readiness base, String yaml) {
    checkLibrary();
    List<Check> checks = new ArrayList<>();
    try {
      for (Document document : Documents.read(yaml, "healthCheckExprs")) {
        JsonElement root = document.value();
        Stream.of(
                root, Json.at(root, "healthCheckExprs"), Json.at(root, "spec", "healthCheckExprs"))
            .filter(JsonArray.class::isInstance)
            .forEach(
                list -> list.getAsJsonArray().forEach(rule -> checks.add(check(rule, checks))));
      }
    } catch (DocumentException e) {
      throw new InvalidInputException(String.valueOf(e.getMessage()), e);
    }
    if (checks.isEmpty()) {
      throw new InvalidInputException("the text has no healthCheckExprs");
    }
    // A later rule wins, so those for a whole group go first.
    checks.sort(Comparator.comparing(check -> !check.kind().isEmpty()));
    Readiness readiness = base;
    for (Check check : checks) {
      readiness = readiness.with(check::covers, check);
    }
    return readiness;
  }

  private static Check check(JsonElement rule, List<Check> earlier) {
    String where = "healthCheckExprs[" + earlier.size() + "]";
    String apiVersion = Json.text(rule, "apiVersion");
    if (apiVersion.isEmpty() || Json.text(rule, "current").isEmpty()) {
      throw new InvalidInputException(where + " needs apiVersion and current");
    }
    for (String key : rule.getAsJsonObject().keySet()) {
      if (!KEYS.contains(key)) {
        throw new InvalidInputException(
            where + " has the unknown key \"" + Printable.line(key) + "\"");
      }
    }
    Map<String, Expression> expressions = new LinkedHashMap<>();
    for (String key : List.of("inProgress", "failed", "current")) {
      try {
        if (!Json.isEmpty(Json.at(rule, key))) {
          expressions.put(key, Expression.compile(Json.text(rule, key)));
        }
      } catch (InvalidInputException e) {
        throw new InvalidInputException(where + "." + key + ": " + e.getMessage(), e);
      }
    }
    // As in Flux, "v1" is the core group.
    String group = apiVersion.matches("v\\d\\w*") ? "" : apiVersion.split("/", -1)[0];
    Check check = new Check(group, Json.text(rule, "kind"), expressions);
    if (earlier.stream()
        .anyMatch(other -> other.group().equals(group) && other.kind().equals(check.kind()))) {
      throw new InvalidInputException(where + " is for the same kind as an earlier rule; keep one");
    }
    return check;
  }

  private static void checkLibrary() {
    if (Libraries.method("dev.cel.bundle.CelFactory", "plannerCelBuilder").isEmpty()) {
      throw new ConfigException(
          "CEL needs the optional dependency dev.cel:cel 0.15.0; add it to your build");
    }
  }
}
