package io.kubedyn.testkit;

import com.google.gson.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One pod on a node: its init containers one by one, and then its main containers together. It
 * takes many threads.
 */
final class SimulatedPod {
  final String address;
  private final List<SimulatedContainer> init;
  private final List<SimulatedContainer> main;
  private boolean initialized;

  /** The last rule that matches a container counts. */
  SimulatedPod(JsonObject pod, List<PodRule> rules, String address) {
    this.address = address;
    String policy = Trees.text(pod, "spec", "restartPolicy");
    BiFunction<JsonObject, Boolean, PodRule.Behaviour> behaviour =
        (container, isInit) ->
            rules.stream()
                .filter(rule -> rule.matches(pod, container, isInit))
                .reduce((earlier, later) -> later)
                .map(rule -> rule.behaviour)
                .orElse(PodRule.Behaviour.USUAL);
    this.init =
        Trees.objects(pod, "spec", "initContainers").stream()
            .map(
                spec ->
                    new SimulatedContainer(
                        pod,
                        spec,
                        PodState.isSidecar(spec)
                            ? "Always"
                            : policy.equals("Never") ? policy : "OnFailure",
                        behaviour.apply(spec, true)))
            .toList();
    this.main =
        Trees.objects(pod, "spec", "containers").stream()
            .map(spec -> new SimulatedContainer(pod, spec, policy, behaviour.apply(spec, false)))
            .toList();
  }

  /** As {@link SimulatedContainer#advance}, for all containers. */
  synchronized Optional<Instant> advance(Instant now, Function<Runnable, Future<?>> start) {
    List<Instant> next = new ArrayList<>();
    boolean unblocked = true;
    for (SimulatedContainer container : init) {
      if (unblocked) {
        container.advance(now, start).ifPresent(next::add);
        unblocked =
            container.isLongRunning()
                ? container.hasStarted()
                : container.finalExitCode().equals(OptionalInt.of(0));
      }
    }
    initialized |= unblocked;
    if (initialized) {
      main.forEach(container -> container.advance(now, start).ifPresent(next::add));
    }
    if (hasEnded()) {
      init.stream().filter(SimulatedContainer::isLongRunning).forEach(sidecar -> sidecar.stop(now));
    }
    return next.stream().min(Comparator.naturalOrder());
  }

  synchronized void stop(Instant now) {
    all().forEach(container -> container.stop(now));
  }

  synchronized PodState state() {
    Map<String, ContainerState> states = new HashMap<>();
    all().forEach(container -> states.put(container.name, container.state()));
    init.stream()
        .filter(
            container ->
                !container.isLongRunning() && container.finalExitCode().equals(OptionalInt.of(0)))
        .forEach(done -> states.put(done.name, done.state().asReady()));
    boolean succeeded =
        main.stream().allMatch(container -> container.finalExitCode().equals(OptionalInt.of(0)));
    return new PodState(
        succeeded
            ? "Succeeded"
            : hasEnded()
                ? "Failed"
                : main.stream().allMatch(SimulatedContainer::hasStarted) ? "Running" : "Pending",
        initialized,
        states);
  }

  synchronized Optional<ContainerLog> log(String container, boolean previous) {
    return all()
        .filter(one -> one.name.equals(container))
        .findFirst()
        .flatMap(found -> found.log(previous));
  }

  private boolean hasEnded() {
    return main.stream().allMatch(container -> container.finalExitCode().isPresent())
        || init.stream()
            .anyMatch(
                container ->
                    !container.isLongRunning() && container.finalExitCode().orElse(0) != 0);
  }

  private Stream<SimulatedContainer> all() {
    return Stream.concat(init.stream(), main.stream());
  }
}
