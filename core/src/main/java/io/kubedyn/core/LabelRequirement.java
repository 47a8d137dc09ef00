package io.kubedyn.core;

import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One of the comma-separated parts of a {@link Selector}. */
record LabelRequirement(String key, Operator operator, List<String> values) {
  enum Operator {
    IN,
    NOT_IN,
    EXISTS,
    ABSENT,
    GREATER,
    LESS
  }

  private static final String WORD = "([^\\s=!<>(),]*+)";
  private static final Pattern PRESENCE = Pattern.compile("(!?)\\s*+" + WORD);
  private static final Pattern COMPARISON =
      Pattern.compile(WORD + "\\s*+(==|=|!=|<|>)\\s*+" + WORD);
  private static final Pattern MEMBERSHIP =
      Pattern.compile(WORD + "\\s++(in|notin)\\s*+\\(([^()]*+)\\)");

  LabelRequirement {
    Names.checkLabelKey(key);
    values.forEach(value -> Names.checkLabelValue(key, value));
    values = values.stream().distinct().sorted().toList();
    if ((operator == Operator.GREATER || operator == Operator.LESS)
        && number(values.get(0)).isEmpty()) {
      throw new InvalidInputException("label " + key + ": < and > compare with a whole number");
    }
    if ((operator == Operator.IN || operator == Operator.NOT_IN) && values.isEmpty()) {
      throw new InvalidInputException("label " + key + ": the set of values is empty");
    }
  }

  static LabelRequirement parse(String part) {
    String text = part.strip();
    Matcher match = COMPARISON.matcher(text);
    if (match.matches()) {
      Operator operator =
          switch (match.group(2)) {
            case "!=" -> Operator.NOT_IN;
            case ">" -> Operator.GREATER;
            case "<" -> Operator.LESS;
            default -> Operator.IN;
          };
      return new LabelRequirement(match.group(1), operator, List.of(match.group(3)));
    }
    match = MEMBERSHIP.matcher(text);
    if (match.matches()) {
      return new LabelRequirement(
          match.group(1),
          match.group(2).equals("in") ? Operator.IN : Operator.NOT_IN,
          Stream.of(match.group(3).split(",", -1)).map(String::strip).toList());
    }
    match = PRESENCE.matcher(text);
    if (!text.isEmpty() && match.matches()) {
      return new LabelRequirement(
          match.group(2), match.group(1).isEmpty() ? Operator.EXISTS : Operator.ABSENT, List.of());
    }
    throw new InvalidInputException(
        "selector part '"
            + text
            + "' is none of key=value, key!=value, key in (a,b), key notin (a,b), key and !key");
  }

  static LabelRequirement fromExpression(JsonObject expression) {
    String name = Json.text(expression, "operator");
    Operator operator =
        switch (name) {
          case "In" -> Operator.IN;
          case "NotIn" -> Operator.NOT_IN;
          case "Exists" -> Operator.EXISTS;
          case "DoesNotExist" -> Operator.ABSENT;
          default -> throw new InvalidInputException("unknown selector operator '" + name + "'");
        };
    return new LabelRequirement(
        Json.text(expression, "key"), operator, Json.strings(expression, "values"));
  }

  boolean matches(Map<String, String> labels) {
    String value = labels.get(key);
    if (value == null) {
      return operator == Operator.ABSENT || operator == Operator.NOT_IN;
    }
    return switch (operator) {
      case IN -> values.contains(value);
      case NOT_IN -> !values.contains(value);
      case EXISTS -> true;
      case ABSENT -> false;
      case GREATER -> number(value).filter(n -> n > Long.parseLong(values.get(0))).isPresent();
      case LESS -> number(value).filter(n -> n < Long.parseLong(values.get(0))).isPresent();
    };
  }

  @Override
  public String toString() {
    String set = "(" + String.join(",", values) + ")";
    return switch (operator) {
      case IN -> values.size() == 1 ? key + "=" + values.get(0) : key + " in " + set;
      case NOT_IN -> values.size() == 1 ? key + "!=" + values.get(0) : key + " notin " + set;
      case EXISTS -> key;
      case ABSENT -> "!" + key;
      case GREATER -> key + ">" + values.get(0);
      case LESS -> key + "<" + values.get(0);
    };
  }

  private static Optional<Long> number(String text) {
    try {
      return Optional.of(Long.parseLong(text));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }
}
