package io.kubedyn.apply.internal.steps;

import io.kubedyn.internal.order.Dag;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Runs a graph in batches. What a step does is up to the handler of its class. For one thread. */
public final class Executor {
  private final Map<Class<? extends Step>, Function<List<Step>, Predicate<Step>>> handlers =
      new LinkedHashMap<>();
  private Predicate<Step> mayRun = step -> true;

  /** Sets a handler that finishes its whole batch, or throws. */
  public <S extends Step> Executor on(Class<S> type, Consumer<List<S>> handler) {
    return onSome(
        type,
        batch -> {
          handler.accept(batch);
          return batch;
        });
  }

  /**
   * Sets a handler that returns the steps that it has finished, at least one. The rest stay due.
   */
  public <S extends Step> Executor onSome(Class<S> type, UnaryOperator<List<S>> handler) {
    handlers.put(
        type,
        batch -> {
          Set<Step> finished = Collections.newSetFromMap(new IdentityHashMap<>());
          finished.addAll(handler.apply(batch.stream().map(type::cast).toList()));
          return finished::contains;
        });
    return this;
  }

  /** Leaves out the steps that fail a test when their turn comes, and all that follows them. */
  public Executor onlyIf(Predicate<Step> test) {
    mayRun = test;
    return this;
  }

  public void run(StepGraph graph) {
    List<Step> steps = graph.steps();
    Dag<Integer>.Walk walk = graph.order.walk();
    Set<Integer> due = new TreeSet<>(walk.first());
    while (!due.isEmpty()) {
      int rank = due.stream().mapToInt(id -> steps.get(id).rank()).min().orElseThrow();
      List<Integer> batch = due.stream().filter(id -> steps.get(id).rank() == rank).toList();
      Step first = steps.get(batch.get(0));
      if (!(first instanceof Step.Barrier) && !mayRun.test(first)) {
        batch.forEach(due::remove);
        continue;
      }
      Predicate<Step> finished = runBatch(batch.stream().map(steps::get).toList());
      for (int id : batch) {
        if (finished.test(steps.get(id))) {
          due.remove(id);
          due.addAll(walk.finish(id));
        }
      }
    }
  }

  private Predicate<Step> runBatch(List<Step> batch) {
    return batch.get(0) instanceof Step.Barrier
        ? step -> true
        : handlers.entrySet().stream()
            .filter(handler -> handler.getKey().isInstance(batch.get(0)))
            .findFirst()
            .orElseThrow()
            .getValue()
            .apply(batch);
  }
}
