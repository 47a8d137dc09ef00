package io.kubedyn.wait.cel;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelErrorCode;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelSource;
import dev.cel.common.CelSourceLocation;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.TraversalOrder;
import dev.cel.common.types.CelKind;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelUnknownSet;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.Printable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import javax.annotation.Nullable;

/** A compiled CEL expression about one object. Thread-safe. */
final class Expression {

  private static final int LONGEST_TEXT = 10_000;
  private static final Set<String> TYPE_NAMES =
      Set.of(
          "bool",
          "bytes",
          "double",
          "dyn",
          "int",
          "list",
          "map",
          "null_type",
          "optional",
          "optional_type",
          "sets",
          "string",
          "type",
          "uint");

  enum Outcome {
    TRUE,
    FALSE,
    MISSING,
    ERROR
  }

  record Result(Outcome outcome, String reason) {}

  private final String text;
  private final Set<String> variables;
  private final CelRuntime.Program program;
  private final Map<Long, Budget.Operand> operands;

  private Expression(
      String text,
      Set<String> variables,
      CelRuntime.Program program,
      Map<Long, Budget.Operand> operands) {
    this.operands = operands;
    this.text = text.strip().replaceAll("\\s+", " ");
    this.variables = variables;
    this.program = program;
  }

  /** Any name may be a top-level field, so the names are found first and then declared. */
  static Expression compile(String text) {
    try {
      Set<String> variables =
          CelNavigableAst.fromAst(environment().build().parse(text).getAst())
              .getRoot()
              .allNodes()
              .filter(node -> node.getKind() == CelExpr.ExprKind.Kind.IDENT)
              .map(node -> node.expr().ident().name())
              .filter(name -> !TYPE_NAMES.contains(name) && name.matches("[A-Za-z]\\w*"))
              .collect(toSet());
      CelBuilder builder = environment();
      variables.forEach(name -> builder.addVar(name, SimpleType.DYN));
      dev.cel.bundle.Cel cel = builder.build();
      CelAbstractSyntaxTree tree = cel.compile(text).getAst();
      if (!Set.of(CelKind.BOOL, CelKind.DYN).contains(tree.getResultType().kind())) {
        throw refused(
            text, "line 1, column 1: it gives " + tree.getResultType().name() + ", not bool", null);
      }
      checkPatterns(text, cel, tree);
      return new Expression(text, variables, cel.createProgram(tree), Budget.operandsOf(tree));
    } catch (CelValidationException e) {
      CelIssue issue = e.getErrors().get(0);
      throw refused(text, at(issue.getSourceLocation(), issue.getMessage()), e);
    } catch (CelEvaluationException e) {
      throw refused(text, at(CelSourceLocation.NONE, String.valueOf(e.getMessage())), e);
    }
  }

  /**
   * Planning compiles literal patterns too, but gives only the position of the whole expression.
   */
  private static void checkPatterns(
      String text, dev.cel.bundle.Cel cel, CelAbstractSyntaxTree tree) {
    List<CelExpr> calls =
        CelNavigableAst.fromAst(tree)
            .getRoot()
            .allNodes(TraversalOrder.POST_ORDER)
            .map(node -> node.expr())
            .filter(node -> node.callOrDefault().function().equals("matches"))
            .toList();
    for (CelExpr call : calls) {
      try {
        var unused =
            cel.createProgram(
                CelAbstractSyntaxTree.newCheckedAst(
                    call, tree.getSource(), tree.getReferenceMap(), tree.getTypeMap()));
      } catch (CelEvaluationException e) {
        CelSource source = tree.getSource();
        CelSourceLocation location =
            source
                .getOffsetLocation(source.getPositionsMap().getOrDefault(call.id(), 0))
                .orElse(CelSourceLocation.NONE);
        throw refused(
            text,
            at(location, String.valueOf(e.getMessage()).replaceFirst(".*?<input>:\\d+: ", "")),
            e);
      }
    }
  }

  private static String at(CelSourceLocation location, String cause) {
    return "line %d, column %d: %s"
        .formatted(Math.max(1, location.getLine()), Math.max(0, location.getColumn()) + 1, cause);
  }

  Result evaluate(KubeObject object) {
    Budget budget = new Budget(operands);
    Result result = evaluate(object, budget, true);
    // Go writes null for a list or a map that it has not filled yet. An expression may test for
    // null, so a null counts as missing only where it cannot be used.
    return result.outcome() == Outcome.ERROR
            && evaluate(object, budget, false).outcome() == Outcome.MISSING
        ? missing()
        : result;
  }

  private Result evaluate(KubeObject object, Budget budget, boolean withNulls) {
    Map<String, Object> values = new HashMap<>();
    variables.forEach(
        name ->
            object
                .get(FieldPath.of(name))
                .filter(value -> withNulls || !value.isJsonNull())
                .ifPresent(value -> values.put(name, toCel(value, withNulls))));
    try {
      Object value = program.trace(values, budget);
      if (value instanceof Boolean holds) {
        return holds
            ? new Result(Outcome.TRUE, text)
            : new Result(Outcome.FALSE, "not yet: " + text);
      }
      return value instanceof CelUnknownSet ? missing() : error("it gives no boolean");
    } catch (CelEvaluationException | IllegalStateException e) {
      if (budget.isSpent() || !(e instanceof CelEvaluationException failure)) {
        return error("it takes more than " + Budget.MOST_STEPS + " steps");
      }
      // The message may quote a value, which a Secret's must not be.
      return Set.of(CelErrorCode.ATTRIBUTE_NOT_FOUND, CelErrorCode.INDEX_OUT_OF_BOUNDS)
              .contains(failure.getErrorCode())
          ? missing()
          : error(
              object.gvk().groupKind().equals("Secret")
                  ? failure.getErrorCode().toString()
                  : String.valueOf(e.getMessage()));
    }
  }

  @Override
  public String toString() {
    return text;
  }

  private Result missing() {
    return new Result(Outcome.MISSING, "it lacks a field that this reads: " + text);
  }

  private Result error(String cause) {
    return new Result(Outcome.ERROR, "cannot evaluate " + text + ": " + cause);
  }

  private static CelBuilder environment() {
    CelOptions options =
        CelOptions.current()
            .enableHeterogeneousNumericComparisons(true)
            .enableOptionalSyntax(true)
            .maxExpressionCodePointSize(LONGEST_TEXT)
            .maxRegexProgramSize(LONGEST_TEXT)
            .comprehensionMaxIterations(Budget.MOST_STEPS)
            .build();
    return CelFactory.plannerCelBuilder()
        .setOptions(options)
        .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
        .addCompilerLibraries(
            CelExtensions.optional(), CelExtensions.strings(), CelExtensions.sets())
        .addRuntimeLibraries(
            CelExtensions.optional(), CelExtensions.strings(), CelExtensions.sets());
  }

  private static Object toCel(JsonElement json, boolean withNulls) {
    if (json instanceof JsonObject map) {
      Map<String, Object> members = new LinkedHashMap<>();
      map.asMap()
          .forEach(
              (key, value) -> {
                if (withNulls || !value.isJsonNull()) {
                  members.put(key, toCel(value, withNulls));
                }
              });
      return members;
    }
    if (json instanceof JsonArray list) {
      return list.asList().stream().map(element -> toCel(element, withNulls)).toList();
    }
    if (!(json instanceof JsonPrimitive value)) {
      return NullValue.NULL_VALUE;
    }
    if (value.isNumber()) {
      OptionalLong whole = Json.integer(value);
      return whole.isPresent() ? (Object) whole.getAsLong() : (Object) value.getAsDouble();
    }
    return value.isBoolean() ? (Object) value.getAsBoolean() : value.getAsString();
  }

  private static InvalidInputException refused(
      String text, String cause, @Nullable Throwable thrown) {
    String shown = text.length() > 200 ? text.substring(0, 200) + "..." : text;
    return new InvalidInputException(
        Printable.line("the CEL expression \"" + shown + "\" is invalid at " + cause), thrown);
  }
}
