package io.kubedyn.wait;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonPrimitive;
import java.math.BigDecimal;
import java.util.List;

/** The test in a filter such as {@code [?(@.type=="Ready")]}. An absent side never passes. */
record JsonPathComparison(JsonPath left, Operator operator, JsonPath right) {
  /** Longer symbols come first, so that the first to match is the right one. */
  enum Operator {
    EQUAL("=="),
    UNEQUAL("!="),
    AT_MOST("<="),
    AT_LEAST(">="),
    LESS("<"),
    GREATER(">");

    final String symbol;

    Operator(String symbol) {
      this.symbol = symbol;
    }

    boolean accepts(int order) {
      return switch (this) {
        case EQUAL -> order == 0;
        case UNEQUAL -> order != 0;
        case AT_MOST -> order <= 0;
        case AT_LEAST -> order >= 0;
        case LESS -> order < 0;
        case GREATER -> order > 0;
      };
    }
  }

  boolean test(JsonElement element) {
    JsonElement a = single(left.select(element));
    JsonElement b = single(right.select(element));
    return !a.isJsonNull() && !b.isJsonNull() && operator.accepts(order(a, b));
  }

  private int order(JsonElement a, JsonElement b) {
    if (a instanceof JsonPrimitive x && b instanceof JsonPrimitive y) {
      if (x.isNumber() && y.isNumber()) {
        return new BigDecimal(x.getAsString()).compareTo(new BigDecimal(y.getAsString()));
      }
      boolean equality = operator == Operator.EQUAL || operator == Operator.UNEQUAL;
      if ((x.isString() && y.isString()) || (equality && x.isBoolean() && y.isBoolean())) {
        return x.getAsString().compareTo(y.getAsString());
      }
    }
    throw new JsonPath.MisfitException(
        "cannot compare %s with %s by %s"
            .formatted(JsonPath.typeOf(a), JsonPath.typeOf(b), operator.symbol));
  }

  private static JsonElement single(List<JsonElement> side) {
    if (side.size() > 1) {
      throw new JsonPath.MisfitException(
          "compares " + side.size() + " values at once in a filter, which takes one");
    }
    return side.isEmpty() ? JsonNull.INSTANCE : side.get(0);
  }
}
