package io.kubedyn.wait.cel;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.values.CelByteString;
import dev.cel.runtime.CelEvaluationListener;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Stops one evaluation that takes too much time or memory. CEL itself only limits iterations. */
final class Budget implements CelEvaluationListener {
  static final int MOST_STEPS = 1_000_000;

  /** Sizes are in characters. */
  private static final int SIZE_OF_A_STEP = 100;

  private static final int SIZE_OF_AN_ELEMENT = 10;

  /** Several times the largest object that a server stores. */
  private static final int LARGEST_VALUE = 10_000_000;

  /** Functions that can take as long as the product of their operands' sizes. */
  private static final Pattern SEARCHES =
      Pattern.compile("contains|indexOf|lastIndexOf|matches|replace|split|sets\\..*");

  private static final Pattern PRECISION = Pattern.compile("%\\.0*(\\d{1,10})");

  /** An operand of a call, and the ID of the call's first one. */
  record Operand(String function, int position, long firstId) {}

  private final Map<Long, Operand> operands;
  private final Map<Long, Long> firstSizes = new HashMap<>();
  private long steps;

  Budget(Map<Long, Operand> operands) {
    this.operands = operands;
  }

  /** The operands of all calls, by ID. */
  static Map<Long, Operand> operandsOf(CelAbstractSyntaxTree tree) {
    Map<Long, Operand> operands = new HashMap<>();
    CelNavigableAst.fromAst(tree)
        .getRoot()
        .allNodes()
        .filter(node -> node.getKind() == CelExpr.ExprKind.Kind.CALL)
        .map(node -> node.expr().call())
        .forEach(
            call -> {
              List<CelExpr> all =
                  Stream.concat(call.target().stream(), call.args().stream()).toList();
              for (int i = 0; i < all.size(); i++) {
                operands.put(all.get(i).id(), new Operand(call.function(), i, all.get(0).id()));
              }
            });
    return Map.copyOf(operands);
  }

  @Override
  public void callback(CelExpr expression, Object value) {
    long size = isSpent() || isAccumulator(expression) ? 0 : sizeOf(value, LARGEST_VALUE);
    steps++;
    allocate(size);
    Operand operand = operands.get(expression.id());
    if (operand != null) {
      payAhead(operand, value, size);
    }
    if (isSpent()) {
      throw new IllegalStateException("too many steps");
    }
  }

  boolean isSpent() {
    return steps > MOST_STEPS;
  }

  /** A call is reported only after it has run, which is too late if it multiplies its operands. */
  private void payAhead(Operand operand, Object value, long size) {
    String function = operand.function();
    if (operand.position() == 0) {
      firstSizes.put(operand.firstId(), size);
      if (function.equals("format") && value instanceof String format) {
        // Rounding to n digits takes about n squared.
        PRECISION
            .matcher(format)
            .results()
            .mapToLong(digits -> Math.min(Long.parseLong(digits.group(1)), LARGEST_VALUE))
            .forEach(digits -> allocate(digits * digits));
      }
      return;
    }
    long product =
        firstSizes.getOrDefault(operand.firstId(), 0L)
            * (value instanceof Collection<?> list ? list.size() : size);
    if (function.equals("join") || (function.equals("replace") && operand.position() == 2)) {
      allocate(product);
    } else if (SEARCHES.matcher(function).matches()) {
      steps += product / SIZE_OF_A_STEP;
    }
  }

  private void allocate(long size) {
    steps += size > LARGEST_VALUE ? MOST_STEPS : size / SIZE_OF_A_STEP;
  }

  /** A macro's result so far, whose elements were paid for as they were added. */
  private static boolean isAccumulator(CelExpr expression) {
    return switch (expression.getKind()) {
      case IDENT -> expression.ident().name().equals("@result");
      case CALL -> expression.call().args().stream().anyMatch(Budget::isAccumulator);
      default -> false;
    };
  }

  /** Counts a shared part each time, as a comparison would visit it. Gives up beyond the limit. */
  private static long sizeOf(Object value, long limit) {
    if (value instanceof String text) {
      return text.length();
    }
    if (value instanceof CelByteString bytes) {
      return bytes.size();
    }
    Iterable<?> parts = List.of();
    if (value instanceof Collection<?> list) {
      parts = list;
    } else if (value instanceof Map<?, ?> map) {
      parts = map.entrySet();
    } else if (value instanceof Map.Entry<?, ?> entry) {
      parts = List.of(entry.getKey(), entry.getValue());
    } else if (value instanceof Optional<?> optional) {
      parts = optional.stream().toList();
    }
    long size = 0;
    for (Iterator<?> each = parts.iterator(); size <= limit && each.hasNext(); ) {
      size += SIZE_OF_AN_ELEMENT;
      size += sizeOf(each.next(), limit - size);
    }
    return size;
  }
}
