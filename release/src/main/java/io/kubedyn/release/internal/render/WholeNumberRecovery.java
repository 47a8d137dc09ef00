package io.kubedyn.release.internal.render;

import com.google.gson.JsonObject;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.release.internal.record.Content;
import io.kubedyn.release.internal.render.WholeNumbers.Entry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Finds the {@linkplain WholeNumbers whole numbers} among the values of a record that does not tell
 * them, by comparing renderings with that revision. For one use.
 *
 * <p>A number has the type that brings back words of the revision, or whose change would lose some.
 * Without such evidence, it is whole if a float could be misprinted.
 */
final class WholeNumberRecovery {
  /** From here on, Go prints a float with an exponent. */
  private static final double LARGE = 1e6;

  /** Each trial runs Helm. */
  private static final int MOST_TRIALS = 64;

  /** Another number may have been decided since, or random content may have misled. */
  private static final int ROUNDS = 3;

  private final List<Entry> all;
  private final Words stored;
  private final Function<JsonObject, Content> render;

  /** Words that the chart makes up at random, or from the time. */
  private final Set<String> random = new HashSet<>();

  private Rendering best;
  private int trials;

  record Rendering(Set<Entry> whole, Content content, Words words) {}

  /**
   * {@code render} gives the chart the revision's values, with some as whole numbers. It throws a
   * {@link ChartException} if Helm refuses that.
   */
  WholeNumberRecovery(Content revision, Function<JsonObject, Content> render) {
    this.all = WholeNumbers.in(revision.values());
    this.stored = new Words(revision.text());
    this.render = render;
    Rendering first;
    try {
      first = renderWith(Set.of());
    } catch (ChartException refusal) {
      first = tryWith(Set.copyOf(all)).orElseThrow(() -> refusal);
    }
    this.best = first;
  }

  /**
   * Returns the rendering with the numbers' types as they were.
   *
   * @throws InvalidInputException if it depends on a type that is not known
   */
  Rendering run() {
    List<Entry> undecided = all;
    try {
      preferWhole(all.stream().filter(this::mayBeMisprinted).toList());
      for (int round = 0; round < ROUNDS; round++) {
        undecided = decide(undecided);
      }
    } catch (InvalidInputException e) {
      if (differsBeyondChance(word -> true)) {
        throw e;
      }
      return best;
    }
    // With one such number, no type brings the old output back, and this one prints it right.
    boolean isHarmless = undecided.size() == 1 && undecided.get(0).size() >= LARGE;
    if (!undecided.isEmpty() && !isHarmless && !changeTogether(undecided)) {
      throw cannotTell(undecided);
    }
    return best;
  }

  /** Not if the revision has each of its misprints too. */
  private boolean mayBeMisprinted(Entry number) {
    long misprints = best.words().misprintsOf(number.size());
    return !best.whole().contains(number)
        && (misprints == 0
            ? number.size() >= LARGE
            : misprints > stored.misprintsOf(number.size()));
  }

  private void preferWhole(List<Entry> numbers) {
    if (numbers.isEmpty() || best.words().isSameAs(stored)) {
      return;
    }
    Rendering tried = tryChanging(numbers).filter(each -> !losesWords(each)).orElse(null);
    if (tried != null) {
      best = tried;
    } else if (numbers.size() > 1) {
      halves(numbers).forEach(this::preferWhole);
    }
  }

  /** Returns the numbers whose type matters, but shows in no word of the revision. */
  private List<Entry> decide(List<Entry> numbers) {
    if (numbers.isEmpty() || best.words().isSameAs(stored)) {
      return List.of();
    }
    Rendering tried = tryChanging(numbers).orElse(null);
    if (tried != null
        && !regainsWords(tried)
        && !differsBeyondChance(best.words().isMoreOftenThanIn(tried.words()))) {
      return List.of();
    }
    if (numbers.size() > 1 && (tried == null || !tried.words().isSameAs(stored))) {
      List<Entry> undecided = new ArrayList<>();
      halves(numbers).forEach(half -> undecided.addAll(decide(half)));
      return undecided;
    }
    if (tried == null || losesWords(tried)) {
      return List.of();
    }
    if (regainsWords(tried) || tried.words().isSameAs(stored)) {
      best = tried;
      return List.of();
    }
    double size = numbers.get(0).size();
    return tried.words().misprintsOf(size) > best.words().misprintsOf(size) ? List.of() : numbers;
  }

  /** They may all go into one hash. Then the revision's words come back only with each of them. */
  private boolean changeTogether(List<Entry> numbers) {
    Rendering tried = tryChanging(numbers).orElse(null);
    if (tried == null || losesWords(tried) || !regainsWords(tried)) {
      return false;
    }
    best = tried;
    return numbers.stream()
        .allMatch(one -> tryChanging(List.of(one)).map(this::losesWords).orElse(true));
  }

  /**
   * Whether the best rendering has such a word beyond the revision's, and has it again when it is
   * repeated now. The repetition comes last, so that a time of day cannot pass.
   */
  private boolean differsBeyondChance(Predicate<String> isOfInterest) {
    Words words = best.words();
    List<String> differences =
        words.beyond(stored).filter(isOfInterest.and(words::isOutsideChecksums)).toList();
    if (!random.containsAll(differences)) {
      tryWith(best.whole()).ifPresent(again -> words.beyond(again.words()).forEach(random::add));
    }
    return !random.containsAll(differences);
  }

  private boolean losesWords(Rendering tried) {
    return stored.beyond(tried.words()).anyMatch(best.words().isMoreOftenThanIn(tried.words()));
  }

  private boolean regainsWords(Rendering tried) {
    return stored.beyond(best.words()).anyMatch(tried.words().isMoreOftenThanIn(best.words()));
  }

  /** With the other type for each of these. Empty if the chart needs one as it is. */
  private Optional<Rendering> tryChanging(List<Entry> numbers) {
    if (trials++ >= MOST_TRIALS) {
      throw cannotTell(numbers);
    }
    Set<Entry> whole = new HashSet<>(best.whole());
    for (Entry number : numbers) {
      if (!whole.remove(number)) {
        whole.add(number);
      }
    }
    return tryWith(whole).filter(tried -> !lacksAFloat(tried) || lacksAFloat(best));
  }

  private static boolean lacksAFloat(Rendering rendering) {
    return rendering.content().text().contains("%!f(int64=");
  }

  private Optional<Rendering> tryWith(Set<Entry> whole) {
    try {
      return Optional.of(renderWith(whole));
    } catch (ChartException refusal) {
      return Optional.empty();
    }
  }

  private Rendering renderWith(Set<Entry> whole) {
    Content content = render.apply(WholeNumbers.toTree(whole));
    return new Rendering(whole, content, new Words(content.text()));
  }

  private static List<List<Entry>> halves(List<Entry> numbers) {
    int middle = numbers.size() / 2;
    return List.of(numbers.subList(0, middle), numbers.subList(middle, numbers.size()));
  }

  private static InvalidInputException cannotTell(List<Entry> numbers) {
    return new InvalidInputException(
        "cannot reuse the release's values: Helm's record does not say whether numbers such as "
            + numbers.stream().limit(5).toList()
            + " were set or came from a file, and the chart renders them differently; give all the"
            + " values again");
  }
}
