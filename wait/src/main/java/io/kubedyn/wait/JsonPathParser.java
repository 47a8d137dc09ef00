package io.kubedyn.wait;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.InvalidInputException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Reads what follows {@code jsonpath=} in {@code kubectl wait --for=}. */
final class JsonPathParser {
  private static final String ENDS_A_NAME = ".,[]{}()=!<>'\"$@";
  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");
  private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d+)?");
  private static final int DEEPEST_FILTER = 16;

  /** The label is the path as it was written, without braces or outer quotes. */
  record Expression(String label, JsonPath path, @Nullable String value) {}

  private final String text;
  private int at;
  private int filterDepth;

  private JsonPathParser(String text) {
    this.text = text.stripTrailing();
  }

  static Expression pathAndValue(String text) {
    return new JsonPathParser(text).expression(true);
  }

  static Expression pathAlone(String text) {
    return new JsonPathParser(text).expression(false);
  }

  private Expression expression(boolean takesValue) {
    skipSpace();
    String quote = take("'") ? "'" : take("\"") ? "\"" : "";
    boolean braced = take("{");
    skipSpace();
    int start = at;
    JsonPath path = rootPath();
    String label = text.substring(start, at);
    skipSpace();
    if (braced) {
      expect("}");
    }
    // A script's quotes close after the path, or after the value.
    if (!take(quote) && !(sees("=") && text.endsWith(quote))) {
      throw expected("the closing " + quote);
    }
    skipSpace();
    if (at == text.length()) {
      return new Expression(label, path, null);
    }
    if (!takesValue || !take("=")) {
      throw expected(takesValue ? "= or the end" : "the end of the path");
    }
    return new Expression(label, path, value());
  }

  private String value() {
    int start = at;
    int end = text.length();
    while (start < end && isQuote(text.charAt(start))) {
      start++;
    }
    while (start < end && isQuote(text.charAt(end - 1))) {
      end--;
    }
    if (start == end || sees("=")) {
      throw expected("a value after a single =");
    }
    return text.substring(start, end);
  }

  private JsonPath rootPath() {
    List<JsonPath.Step> steps = new ArrayList<>();
    take("$");
    if (!sees(".") && !sees("[")) {
      steps.add(member());
    }
    steps.addAll(steps());
    return new JsonPath(steps);
  }

  private List<JsonPath.Step> steps() {
    List<JsonPath.Step> steps = new ArrayList<>();
    while (sees(".") || sees("[")) {
      if (take("..")) {
        steps.add(JsonPath::descend);
      } else {
        take(".");
      }
      steps.add(take("[") ? brackets() : member());
    }
    return steps;
  }

  private JsonPath.Step member() {
    int start = at;
    StringBuilder name = new StringBuilder();
    while (at < text.length()
        && ENDS_A_NAME.indexOf(text.charAt(at)) < 0
        && !Character.isWhitespace(text.charAt(at))) {
      name.append(character());
    }
    if (at == start) {
      throw expected("a field name");
    }
    return text.substring(start, at).equals("*")
        ? JsonPath::children
        : JsonPath.field(name.toString());
  }

  private JsonPath.Step brackets() {
    List<JsonPath.Step> members = new ArrayList<>();
    do {
      skipSpace();
      members.add(selector());
      skipSpace();
    } while (take(","));
    expect("]");
    return JsonPath.union(members);
  }

  private JsonPath.Step selector() {
    if (take("?")) {
      return filter();
    }
    if (take("*")) {
      return JsonPath.slice(0, OptionalInt.empty(), 1);
    }
    if (seesQuote()) {
      return JsonPath.key(quoted());
    }
    OptionalInt start = integer();
    if (!take(":")) {
      return JsonPath.index(
          start.orElseThrow(() -> expected("an index, a slice, *, a quoted key or a filter")));
    }
    OptionalInt end = integer();
    int strideAt = at + 1;
    int stride = take(":") ? integer().orElse(1) : 1;
    if (stride <= 0) {
      throw expected("a step above zero", strideAt);
    }
    return JsonPath.slice(start.orElse(0), end, stride);
  }

  private JsonPath.Step filter() {
    if (++filterDepth > DEEPEST_FILTER) {
      throw expected("at most " + DEEPEST_FILTER + " nested filters");
    }
    expect("(");
    JsonPath.Step filter = JsonPath.filter(testOf(operand()));
    expect(")");
    filterDepth--;
    return filter;
  }

  private Predicate<JsonElement> testOf(JsonPath left) {
    if (sees(")")) {
      return element -> !left.select(element).isEmpty();
    }
    for (JsonPathComparison.Operator operator : JsonPathComparison.Operator.values()) {
      if (take(operator.symbol)) {
        return new JsonPathComparison(left, operator, operand())::test;
      }
    }
    throw expected("==, !=, <, <=, >, >= or )");
  }

  private JsonPath operand() {
    skipSpace();
    List<JsonPath.Step> steps;
    if (take("@") || sees(".")) {
      steps = steps();
    } else {
      List<JsonElement> constant = List.of(literal());
      steps = List.of(element -> constant);
    }
    skipSpace();
    return new JsonPath(steps);
  }

  private JsonPrimitive literal() {
    if (seesQuote()) {
      return new JsonPrimitive(quoted());
    }
    if (take("true")) {
      return new JsonPrimitive(true);
    }
    if (take("false")) {
      return new JsonPrimitive(false);
    }
    return match(NUMBER)
        .map(number -> new JsonPrimitive(new BigDecimal(number)))
        .orElseThrow(() -> expected("@, a quoted string, a number, true or false"));
  }

  private String quoted() {
    int start = at++;
    String quote = text.substring(start, at);
    StringBuilder content = new StringBuilder();
    while (!take(quote)) {
      if (at == text.length()) {
        throw expected("the quote that opens here to close", start);
      }
      content.append(character());
    }
    return content.toString();
  }

  /** The next character, or the one that it escapes. */
  private char character() {
    if (sees("\\") && at + 1 < text.length()) {
      at++;
    }
    return text.charAt(at++);
  }

  private OptionalInt integer() {
    int start = at;
    try {
      return match(INTEGER).stream().mapToInt(Integer::parseInt).findAny();
    } catch (NumberFormatException e) {
      throw expected("a smaller number", start);
    }
  }

  private Optional<String> match(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    at = matcher.end();
    return Optional.of(matcher.group());
  }

  private void skipSpace() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private static boolean isQuote(char c) {
    return c == '\'' || c == '"';
  }

  private boolean seesQuote() {
    return at < text.length() && isQuote(text.charAt(at));
  }

  private boolean sees(String token) {
    return text.startsWith(token, at);
  }

  private boolean take(String token) {
    boolean seen = sees(token);
    at += seen ? token.length() : 0;
    return seen;
  }

  private void expect(String token) {
    if (!take(token)) {
      throw expected(token);
    }
  }

  private InvalidInputException expected(String what) {
    return expected(what, at);
  }

  /** Quotes only what precedes the fault, since the rest may hold a Secret's value. */
  private InvalidInputException expected(String what, int position) {
    return new InvalidInputException(
        "Invalid JSONPath at position %d%s: expected %s"
            .formatted(
                position + 1,
                position == 0 ? "" : ", after `" + text.substring(0, position) + "`",
                what));
  }
}
