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
 * Without such evidence, it is whole if a float is misprinted, or may be so inside a digest.
 */
final class WholeNumberRecovery {
  /** From here on, Go prints a float with an exponent. */
  private static final double LARGE = 1e6;

  /** Each trial runs Helm. */
  private static final int MOST_TRIALS = 64;

  /** Another number may have been decided since, or random content may have misled. */
  private static final int ROUNDS = 3;

  private static final String REMEDY =
      ", which Helm's record does not say; give all the values again";

  private final List<Entry> all;
  private final Words stored;
  private final Function<JsonObject, Content> render;

  /** Words that the chart makes up at random, or from the time. */
  private final Set<String> random = new HashSet<>();

  private Rendering best;
  private int trials;

  record Rendering(Set<Entry> whole, Content content, Words words) {
    Misprints misprints() {
      return words.misprints;
    }
  }

  /**
   * {@code render} gives the chart the revision's values, with some as whole numbers. It throws a
   * {@link ChartException} if Helm refuses that.
   */
  WholeNumberRecovery(Content revision, Function<JsonObject, Content> render) {
    this.all = WholeNumbers.in(revision.values());
    this.stored = new Words(revision.objects());
    this.render = render;
    Rendering first;
    try {
      first = renderWith(Set.of());
    } catch (ChartException refusal) {
      first = tryWith(Set.copyOf(all)).orElseThrow(() -> withRemedy(refusal));
    }
    this.best = first;
  }

  /**
   * Returns the rendering with the numbers' types as they were.
   *
   * @throws InvalidInputException if it depends on a type that is not known
   */
  Rendering run() {
    decideAll();
    checkSaltedHashes();
    return best;
  }

  private void decideAll() {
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
      return;
    }
    if (!undecided.isEmpty() && !changeTogether(undecided)) {
      throw cannotTell("output depends", "the numbers in " + undecided);
    }
  }

  /**
   * A random hash may be a salted one of a large number, whose type then decides which password is
   * accepted. No comparison shows that, so the type must show elsewhere.
   */
  private void checkSaltedHashes() {
    List<Entry> large = all.stream().filter(number -> number.size() >= LARGE).toList();
    if (large.isEmpty()
        || best.words().hasOnlyHashesOf(stored)
        || tryWith(best.whole())
            .filter(again -> best.words().hasOnlyHashesOf(again.words()))
            .isPresent()) {
      return;
    }
    List<Entry> unknown = large.stream().filter(number -> !showsItsType(number)).toList();
    if (!unknown.isEmpty()) {
      throw cannotTell("random output may depend", "the numbers in " + unknown);
    }
  }

  /** Not any lost word will do, since words in a random order match the revision's by chance. */
  private boolean showsItsType(Entry number) {
    Rendering other = tryChanging(List.of(number)).orElse(null);
    if (other == null) {
      return true;
    }
    boolean printsDifferently =
        other.misprints().hasMoreThan(best.misprints(), number.size())
            || best.misprints().hasMoreThan(other.misprints(), number.size());
    return (printsDifferently && lostWords(other) > 0)
        || stored.beyond(other.words()).anyMatch(best.words()::isDigest);
  }

  /** Not if the revision has each of its misprints too. */
  private boolean mayBeMisprinted(Entry number) {
    double size = number.size();
    return !best.whole().contains(number)
        && (best.misprints().has(size)
            ? best.misprints().hasMoreThan(stored.misprints, size)
            : size >= LARGE);
  }

  private void preferWhole(List<Entry> numbers) {
    if (numbers.isEmpty() || best.words().isSameAs(stored)) {
      return;
    }
    Rendering tried = tryChanging(numbers).filter(each -> lostWords(each) == 0).orElse(null);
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
        && regainedWords(tried) == 0
        && !differsBeyondChance(best.words().isMoreOftenThanIn(tried.words()))) {
      return List.of();
    }
    if (numbers.size() > 1 && (tried == null || !tried.words().isSameAs(stored))) {
      List<Entry> undecided = new ArrayList<>();
      halves(numbers).forEach(half -> undecided.addAll(decide(half)));
      return undecided;
    }
    if (tried == null) {
      return List.of();
    }
    if (regainedWords(tried) > lostWords(tried) || tried.words().isSameAs(stored)) {
      best = tried;
      return List.of();
    }
    return lostWords(tried) > 0
            || tried.misprints().hasMoreThan(best.misprints(), numbers.get(0).size())
        ? List.of()
        : numbers;
  }

  /** They may all go into one hash. Then the revision's words come back only with each of them. */
  private boolean changeTogether(List<Entry> numbers) {
    Rendering tried = tryChanging(numbers).orElse(null);
    if (tried == null || lostWords(tried) > 0 || regainedWords(tried) == 0) {
      return false;
    }
    best = tried;
    return numbers.stream()
        .allMatch(one -> tryChanging(List.of(one)).map(each -> lostWords(each) > 0).orElse(true));
  }

  /**
   * Whether the best rendering has such a word beyond the revision's, and has it again when it is
   * repeated now. The repetition comes last, so that a time of day cannot pass.
   */
  private boolean differsBeyondChance(Predicate<String> isOfInterest) {
    Words words = best.words();
    // Where content has changed, a digest may well have to, and any new value is as right as
    // another.
    boolean hasChanged = !words.beyond(stored).filter(words::isContent).allMatch(random::contains);
    List<String> differences =
        words
            .beyond(stored)
            .filter(hasChanged ? words::isContent : words::isDigest)
            .filter(isOfInterest)
            .toList();
    if (!random.containsAll(differences)) {
      tryWith(best.whole()).ifPresent(again -> words.beyond(again.words()).forEach(random::add));
    }
    return !random.containsAll(differences);
  }

  private long lostWords(Rendering tried) {
    return stored.lostBetween(best.words(), tried.words());
  }

  private long regainedWords(Rendering tried) {
    return stored.lostBetween(tried.words(), best.words());
  }

  /** With the other type for each of these. Empty if the chart needs one as it is. */
  private Optional<Rendering> tryChanging(List<Entry> numbers) {
    if (trials++ >= MOST_TRIALS) {
      throw cannotTell("output depends", "many of its numbers");
    }
    Set<Entry> whole = new HashSet<>(best.whole());
    for (Entry number : numbers) {
      if (!whole.remove(number)) {
        whole.add(number);
      }
    }
    return tryWith(whole)
        .filter(tried -> tried.misprints().integers() <= best.misprints().integers());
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
    return new Rendering(whole, content, new Words(content.objects()));
  }

  private static List<List<Entry>> halves(List<Entry> numbers) {
    int middle = numbers.size() / 2;
    return List.of(numbers.subList(0, middle), numbers.subList(middle, numbers.size()));
  }

  private static InvalidInputException cannotTell(String effect, String numbers) {
    return new InvalidInputException(
        "cannot reuse the release's values: the chart's "
            + effect
            + " on whether "
            + numbers
            + " were set or came from a file"
            + REMEDY);
  }

  private static ChartException withRemedy(ChartException refusal) {
    return String.valueOf(refusal.getMessage()).contains("float64")
        ? new ChartException(refusal.getMessage() + "; it may need a number that was set" + REMEDY)
        : refusal;
  }
}
