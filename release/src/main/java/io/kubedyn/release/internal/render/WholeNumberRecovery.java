package io.kubedyn.release.internal.render;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonObject;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.release.internal.record.Content;
import io.kubedyn.release.internal.render.WholeNumbers.Entry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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
  private static final int MOST_TRIALS = 64;

  /** Another number may have been decided since, or random content may have misled. */
  private static final int ROUNDS = 3;

  private final Content revision;
  private final Set<String> stored;
  private final Function<JsonObject, Optional<Content>> render;

  /** Words of {@link #best} that the chart makes up at random, or from the time. */
  private final Set<String> random = new HashSet<>();

  private Rendering best;
  private int trials;

  private record Rendering(Set<Entry> whole, Content content, Set<String> words) {
    Rendering(Set<Entry> whole, Content content) {
      this(whole, content, wordsIn(content));
    }
  }

  /**
   * {@code render} gives the chart the revision's values, with some as whole numbers. It gives
   * nothing if Helm refuses that.
   */
  WholeNumberRecovery(
      Content revision, Content withFloats, Function<JsonObject, Optional<Content>> render) {
    this.revision = revision;
    this.stored = wordsIn(revision);
    this.best = new Rendering(Set.of(), withFloats);
    this.render = render;
  }

  /**
   * The rendering in which those numbers are whole that were, or that floats would begin to
   * misprint.
   *
   * @throws InvalidInputException if the rendering depends on a number of which that is not known
   */
  Content run() {
    List<Entry> undecided = decideMisprinted();
    try {
      for (int round = 0; round < ROUNDS; round++) {
        undecided = decide(undecided);
      }
    } catch (InvalidInputException e) {
      if (differsFromRevisionIn(word -> true)) {
        throw e;
      }
      return best.content();
    }
    if (!undecided.isEmpty() && !areWholeTogether(undecided)) {
      throw cannotTell(undecided.toString());
    }
    return best.content();
  }

  /** Decides most numbers in one trial, since a misprint shows its number. Returns the others. */
  private List<Entry> decideMisprinted() {
    List<Entry> all = WholeNumbers.in(revision.values());
    Set<Double> floats = misprintsIn(revision);
    Set<Double> misprinted = misprintsIn(best.content());
    misprinted.removeAll(floats);
    List<Entry> visible = all.stream().filter(each -> misprinted.contains(each.size())).toList();
    if (!visible.isEmpty()) {
      tryWhole(visible).ifPresent(tried -> best = losesWords(tried) ? best : tried);
    }
    Map<Double, Long> places = all.stream().collect(groupingBy(Entry::size, counting()));
    floats.removeIf(size -> places.getOrDefault(size, 0L) > 1);
    return all.stream()
        .filter(each -> !best.whole().contains(each) && !floats.contains(each.size()))
        .toList();
  }

  /**
   * A hash, a cut or an encoding hides a misprint. So a number is whole if that brings back words
   * of the revision, and a float if that loses some. Returns those that matter, and do neither.
   */
  private List<Entry> decide(List<Entry> numbers) {
    if (numbers.isEmpty() || stored.containsAll(best.words())) {
      return List.of();
    }
    Rendering tried = tryWhole(numbers).orElse(null);
    if (tried != null && !differsFromRevisionIn(word -> !tried.words().contains(word))) {
      return List.of();
    }
    if (numbers.size() > 1) {
      List<Entry> undecided = new ArrayList<>(decide(numbers.subList(0, numbers.size() / 2)));
      undecided.addAll(decide(numbers.subList(numbers.size() / 2, numbers.size())));
      return undecided;
    }
    if (tried == null || losesWords(tried)) {
      return List.of();
    }
    if (regainsWords(tried) || misprintsLess(tried)) {
      best = tried;
      return List.of();
    }
    return numbers;
  }

  /** They may all go into one hash. Then the revision's words come back only with each of them. */
  private boolean areWholeTogether(List<Entry> numbers) {
    Rendering tried = tryWhole(numbers).orElse(null);
    if (tried == null || losesWords(tried) || !regainsWords(tried)) {
      return false;
    }
    best = tried;
    return numbers.stream()
        .map(one -> tried.whole().stream().filter(each -> !each.equals(one)).collect(toSet()))
        .allMatch(fewer -> trial(fewer).map(this::losesWords).orElse(true));
  }

  /**
   * Whether the best rendering has such a word that the revision lacks, and has it again when it is
   * repeated now.
   */
  private boolean differsFromRevisionIn(Predicate<String> isOfInterest) {
    Set<String> differences =
        best.words().stream()
            .filter(isOfInterest)
            .filter(word -> !stored.contains(word) && !random.contains(word))
            .collect(toSet());
    if (differences.isEmpty()) {
      return false;
    }
    Set<String> again = renderWith(best.whole()).map(Rendering::words).orElse(Set.of());
    best.words().stream().filter(word -> !again.contains(word)).forEach(random::add);
    return !random.containsAll(differences);
  }

  private boolean losesWords(Rendering tried) {
    return stored.stream()
        .anyMatch(word -> best.words().contains(word) && !tried.words().contains(word));
  }

  private boolean regainsWords(Rendering tried) {
    return stored.stream()
        .anyMatch(word -> !best.words().contains(word) && tried.words().contains(word));
  }

  private boolean misprintsLess(Rendering tried) {
    return misprints(tried.content()).count() < misprints(best.content()).count();
  }

  private Optional<Rendering> tryWhole(List<Entry> numbers) {
    return trial(Stream.concat(best.whole().stream(), numbers.stream()).collect(toSet()));
  }

  private Optional<Rendering> trial(Set<Entry> whole) {
    if (trials++ >= MOST_TRIALS) {
      throw cannotTell("too many of its numbers");
    }
    return renderWith(whole);
  }

  /** Empty if the chart needs one of the numbers as a float. */
  private Optional<Rendering> renderWith(Set<Entry> whole) {
    return render
        .apply(WholeNumbers.toTree(whole))
        .filter(content -> !content.text().contains("%!f(int64="))
        .map(content -> new Rendering(whole, content));
  }

  private static InvalidInputException cannotTell(String numbers) {
    return new InvalidInputException(
        "cannot reuse the release's values: the chart treats a number that was set differently from"
            + " one in a file, and Helm's record does not tell which applies to "
            + numbers
            + "; give the values again, as they were first given");
  }

  /**
   * Each word alone, and with the one before it, which is often its key. Punctuation is part of a
   * word, so that a number differs from an error that quotes it.
   */
  private static Set<String> wordsIn(Content content) {
    Set<String> words = new HashSet<>();
    String before = "";
    for (String word : content.text().split("(?:\":\"?|\\\\n|[\\s\"])++", -1)) {
      words.add(word);
      words.add(before + " " + word);
      before = word;
    }
    return words;
  }

  private static Set<Double> misprintsIn(Content content) {
    return misprints(content).collect(toCollection(HashSet::new));
  }

  private static Stream<Double> misprints(Content content) {
    return MISPRINT
        .matcher(content.text())
        .results()
        .map(found -> Double.valueOf(found.group().replace('_', '+')));
  }
}
