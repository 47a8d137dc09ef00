package io.kubedyn.release.internal.render;

import static java.util.stream.Collectors.toCollection;

import com.google.gson.JsonObject;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.release.internal.record.Content;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Finds the {@linkplain WholeNumbers whole numbers} among the values of a record that Helm wrote,
 * which does not tell them, by comparing renderings with that revision. For one use.
 */
final class WholeNumberRecovery {
  /**
   * How Go prints a float of a million or more, and any float under {@code %d}. A template may
   * replace the plus sign, which a label cannot hold.
   */
  private static final Pattern MISPRINT =
      Pattern.compile("\\d(\\.\\d{1,17})?e[+_]\\d\\d|(?<=%!d\\(float64=-?)\\d{1,6}(?=\\))");

  /** Each trial runs Helm. */
  private static final int MOST_TRIALS = 24;

  private final Content revision;
  private final Function<JsonObject, Optional<Content>> render;
  private Set<Double> whole = Set.of();
  private Content best;
  private int trials;

  /**
   * {@code render} gives the chart the revision's values, with some as whole numbers. It gives
   * nothing if Helm refuses that.
   */
  WholeNumberRecovery(
      Content revision, Content withFloats, Function<JsonObject, Optional<Content>> render) {
    this.revision = revision;
    this.best = withFloats;
    this.render = render;
  }

  /** The rendering in which those numbers are whole that floats would begin to misprint. */
  Content run() {
    Set<Double> floats = misprintsIn(revision);
    Set<Double> misprinted = misprintsIn(best);
    misprinted.removeAll(floats);
    if (!WholeNumbers.in(revision.values(), misprinted::contains).isEmpty()) {
      renderWith(misprinted).ifPresent(tried -> accept(misprinted, tried));
    }
    Set<Double> undecided = new LinkedHashSet<>();
    var unused = WholeNumbers.in(revision.values(), undecided::add);
    undecided.removeIf(size -> whole.contains(size) || floats.contains(size));
    findHidden(List.copyOf(undecided));
    return best;
  }

  /**
   * A hash, a cut or an encoding hides a misprint. So numbers are also whole if that brings back
   * words of the revision, and loses none.
   */
  private void findHidden(List<Double> numbers) {
    Set<String> lost = lostIn(best);
    if (numbers.isEmpty() || lost.isEmpty() || trials++ >= MOST_TRIALS) {
      return;
    }
    Set<Double> more = new HashSet<>(whole);
    more.addAll(numbers);
    try {
      Content tried = renderWith(more).orElse(null);
      if (tried != null) {
        Set<String> stillLost = lostIn(tried);
        if (stillLost.containsAll(lost)) {
          return;
        }
        if (lost.containsAll(stillLost)) {
          accept(more, tried);
          return;
        }
      }
    } catch (InvalidInputException cannotConvert) {
      // No misprint shows, so a chart that admits no conversion is deployed as Helm would.
      return;
    }
    if (numbers.size() > 1) {
      findHidden(numbers.subList(0, numbers.size() / 2));
      findHidden(numbers.subList(numbers.size() / 2, numbers.size()));
    }
  }

  private void accept(Set<Double> numbers, Content rendering) {
    whole = numbers;
    best = rendering;
  }

  /** Empty if the chart needs one of the numbers as a float. */
  private Optional<Content> renderWith(Set<Double> numbers) {
    return render
        .apply(WholeNumbers.in(revision.values(), numbers::contains))
        .filter(tried -> !tried.text().contains("%!f(int64="));
  }

  private Set<String> lostIn(Content rendering) {
    Set<String> lost = wordsIn(revision);
    lost.removeAll(wordsIn(rendering));
    return lost;
  }

  /** Punctuation is part of a word, so that a number differs from an error that quotes it. */
  private static Set<String> wordsIn(Content content) {
    return new HashSet<>(List.of(content.text().split("[\\s\"]+", -1)));
  }

  private static Set<Double> misprintsIn(Content content) {
    return MISPRINT
        .matcher(content.text())
        .results()
        .map(found -> Double.valueOf(found.group().replace('_', '+')))
        .collect(toCollection(HashSet::new));
  }
}
