package io.kubedyn.apply.internal.steps;

import static java.util.stream.Collectors.joining;

import io.kubedyn.internal.order.Dag;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Steps, and which must have finished before which. A step is known by its position. */
public final class StepGraph {
  private final List<Step> steps;
  final Dag<Integer> order;

  private StepGraph(List<Step> steps, List<List<Integer>> needs) {
    this.steps = List.copyOf(steps);
    this.order = new Dag<>(IntStream.range(0, steps.size()).boxed().toList(), needs::get);
  }

  /** In an order in which they could be run one by one. */
  public List<Step> steps() {
    return steps;
  }

  public <S extends Step> List<S> steps(Class<S> type) {
    return steps.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** A line for each batch that the executor runs if all goes well. */
  @Override
  public String toString() {
    StringJoiner lines = new StringJoiner("\n");
    new Executor()
        .on(
            Step.class,
            batch -> lines.add(batch.stream().map(Step::toString).collect(joining(", "))))
        .run(this);
    return lines.toString();
  }

  /** Adds steps in groups. Each group begins when the one before it has finished. */
  static final class Builder {
    private final List<Step> steps = new ArrayList<>(List.of(new Step.Barrier()));
    private final List<List<Integer>> needs = new ArrayList<>(List.of(List.of()));

    /** The position of the barrier that ends the last group. */
    private int barrier;

    /** Adds a whole group, whose steps do not wait for each other. */
    void then(Collection<? extends Step> group) {
      group.forEach(step -> add(step, List.of()));
      endGroup();
    }

    /** Adds a step to the open group, after some of that group's steps. Returns its position. */
    int add(Step step, Collection<Integer> after) {
      steps.add(step);
      needs.add(Stream.concat(Stream.of(barrier), after.stream()).toList());
      return steps.size() - 1;
    }

    void endGroup() {
      if (barrier < steps.size() - 1) {
        barrier =
            add(new Step.Barrier(), IntStream.range(barrier + 1, steps.size()).boxed().toList());
      }
    }

    StepGraph build() {
      return new StepGraph(steps, needs);
    }
  }
}
