package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.wait.internal.Causes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** Runs the explainers on the objects that a wait gave up on, in bounded time. */
final class Explanations {
  private static final Duration BUDGET = Duration.ofSeconds(3);

  private record Inquiry(
      int index, KubeObject object, Explainer explainer, AtomicReference<List<String>> lines) {}

  private final WaitSettings settings;
  private final Deadline deadline;

  /**
   * The budget runs from the wait's deadline, so that many waits that end at once do not queue for
   * long.
   */
  Explanations(WaitSettings settings, Deadline ofWait) {
    this.deadline = Deadline.after(BUDGET).earlier(ofWait.plus(BUDGET));
    this.settings = settings;
  }

  List<Observation> addTo(List<Observation> observations) {
    List<Inquiry> inquiries = new ArrayList<>();
    Map<Integer, Set<String>> lines = new HashMap<>();
    for (int i = 0; i < observations.size(); i++) {
      KubeObject object = observations.get(i).object().orElse(null);
      if (object != null && !observations.get(i).verdict().isMet()) {
        lines.put(i, new LinkedHashSet<>(Causes.inObject(object)));
        for (Explainer explainer : explainersOf(object)) {
          inquiries.add(
              new Inquiry(
                  i,
                  object,
                  explainer,
                  new AtomicReference<>(List.of("there was no time to look for every cause"))));
        }
      }
    }
    // Failed objects first, in case time runs out.
    inquiries.sort(
        Comparator.comparing(inquiry -> !observations.get(inquiry.index()).verdict().isFailed()));
    runAll(inquiries);
    inquiries.forEach(
        inquiry ->
            requireNonNull(lines.get(inquiry.index()))
                .addAll(requireNonNull(inquiry.lines().get())));
    return IntStream.range(0, observations.size())
        .mapToObj(i -> observations.get(i).explained(List.copyOf(lines.getOrDefault(i, Set.of()))))
        .toList();
  }

  private List<Explainer> explainersOf(KubeObject object) {
    List<Explainer> explainers = new ArrayList<>();
    settings.explainers.stream()
        .filter(e -> e.getKey().matches(object.gvk()))
        .forEach(e -> explainers.add(e.getValue()));
    explainers.add(Causes::inPods);
    explainers.add(Causes::inOwned);
    explainers.add(Causes::inEvents);
    if (settings.logLines > 0) {
      explainers.add(
          (troubled, connection) -> Causes.inLog(troubled, connection, settings.logLines));
    }
    return explainers;
  }

  /**
   * On other threads, so that even an explainer which ignores its interrupt cannot hold the caller.
   */
  private void runAll(List<Inquiry> inquiries) {
    Operations operations = settings.connection.operations();
    if (deadline.hasPassed()) {
      return;
    }
    Future<Boolean> all = null;
    try {
      all =
          operations.start(
              () ->
                  operations.detached(
                      deadline,
                      () -> {
                        operations.forEach(inquiries, this::run);
                        return true;
                      }));
      operations.await("explain", all, deadline);
    } catch (KubeException e) {
      // Out of time, interrupted or closed: the wait's own error is thrown with what was found.
      if (all != null) {
        all.cancel(true);
      }
    }
  }

  private void run(Inquiry inquiry) {
    try {
      inquiry
          .lines()
          .set(
              List.copyOf(
                  inquiry
                      .explainer()
                      .explain(inquiry.object(), settings.connection.withMaxRetries(0))));
    } catch (CancelledException e) {
      throw e;
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      inquiry
          .lines()
          .set(
              List.of(
                  "could not look for every cause: "
                      + (e instanceof KubeException ? e.getMessage() : e)));
    }
  }
}
