package io.kubedyn.model;

import static java.util.stream.Collectors.joining;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Plays many histories at once on one control plane, and shrinks those that fail. */
final class Histories {
  /** Most of a history's time is spent waiting for controllers. */
  private static final int AT_ONCE = 8;

  private static final int MOST_SHRINKING_RUNS = Integer.getInteger("kubedyn.model.shrink", 40);

  private Histories() {}

  /** The seeds that {@code -Dkubedyn.model.seeds=FIRST-LAST} names, or else the fixed ones. */
  static List<Long> seeds(int fixed) {
    String[] range = System.getProperty("kubedyn.model.seeds", "1-" + fixed).split("-", -1);
    return LongStream.rangeClosed(Long.parseLong(range[0]), Long.parseLong(range[range.length - 1]))
        .boxed()
        .toList();
  }

  /** Returns a description of each history that fails. */
  static List<String> failures(
      List<Long> seeds, LongFunction<List<Move>> generate, BiConsumer<Long, List<Move>> play) {
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    try {
      return seeds.stream()
          .map(
              seed ->
                  CompletableFuture.supplyAsync(
                      () -> check(seed, generate.apply(seed), moves -> play.accept(seed, moves)),
                      threads))
          .toList()
          .stream()
          .flatMap(result -> result.join().stream())
          .toList();
    } finally {
      threads.shutdownNow();
    }
  }

  private static Optional<String> check(long seed, List<Move> history, Consumer<List<Move>> play) {
    Optional<Throwable> failure = failureOf(history, play);
    List<Move> smallest = history;
    Iterator<List<Move>> candidates = simpler(smallest).iterator();
    for (int run = 0;
        failure.isPresent() && run < MOST_SHRINKING_RUNS && candidates.hasNext();
        run++) {
      List<Move> candidate = candidates.next();
      Optional<Throwable> again = failureOf(candidate, play);
      if (again.isPresent()) {
        failure = again;
        smallest = candidate;
        candidates = simpler(smallest).iterator();
      }
    }
    String steps = smallest.stream().map(Move::toString).collect(joining("\n  "));
    return failure.map(
        thrown -> "-Dkubedyn.model.seeds=%d fails in%n  %s%n%s%n".formatted(seed, steps, thrown));
  }

  private static Stream<List<Move>> simpler(List<Move> history) {
    return Stream.concat(
        IntStream.range(0, history.size())
            .map(i -> history.size() - 1 - i)
            .mapToObj(i -> replaced(history, i, List.of())),
        IntStream.range(0, history.size())
            .boxed()
            .flatMap(
                i -> history.get(i).simpler().map(move -> replaced(history, i, List.of(move)))));
  }

  private static List<Move> replaced(List<Move> history, int index, List<Move> by) {
    return Stream.of(history.subList(0, index), by, history.subList(index + 1, history.size()))
        .flatMap(List::stream)
        .toList();
  }

  private static Optional<Throwable> failureOf(List<Move> history, Consumer<List<Move>> play) {
    try {
      play.accept(history);
      return Optional.empty();
    } catch (AssertionError | RuntimeException e) {
      return Optional.of(e);
    }
  }

  /** Names the step in any failure. */
  static void each(List<Move> history, Consumer<Move> play) {
    for (int i = 0; i < history.size(); i++) {
      try {
        play.accept(history.get(i));
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "step "
                + (i + 1)
                + ": "
                + (e instanceof AssertionError
                    ? e.getMessage()
                    : e + " at " + e.getStackTrace()[0]),
            e);
      }
    }
  }
}
