package io.kubedyn.testkit;

import com.google.gson.JsonElement;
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
  private final Instant startedAt;
  private Optional<Instant> deadline = Optional.empty();
  private boolean initialized;
  private boolean expired;

  SimulatedPod(JsonObject pod, List<PodRule> rules, String address, Instant now) {
    this.address = address;
    this.startedAt = now;
    String policy = Trees.text(pod, "spec", "restartPolicy");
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
                        behaviour(rules, pod, spec, true)))
            .toList();
    this.main =
        Trees.objects(pod, "spec", "containers").stream()
            .map(
                spec ->
                    new SimulatedContainer(pod, spec, policy, behaviour(rules, pod, spec, false)))
            .toList();
  }

  /** The last rule that matches a container counts. */
  private static PodRule.Behaviour behaviour(
      List<PodRule> rules, JsonObject pod, JsonObject container, boolean isInit) {
    return rules.stream()
        .filter(rule -> rule.matches(pod, container, isInit))
        .reduce((earlier, later) -> later)
        .map(rule -> rule.behaviour)
        .orElse(PodRule.Behaviour.USUAL);
  }

  /** Takes over the two things that can change in a pod's spec: its images and its deadline. */
  synchronized void update(JsonObject pod, List<PodRule> rules) {
    JsonElement seconds = Trees.object(pod, "spec").get("activeDeadlineSeconds");
    deadline = Optional.ofNullable(seconds).map(given -> startedAt.plusSeconds(given.getAsLong()));
    for (boolean isInit : List.of(true, false)) {
      List<JsonObject> specs = Trees.objects(pod, "spec", isInit ? "initContainers" : "containers");
      for (int i = 0; i < specs.size(); i++) {
        JsonObject spec = specs.get(i);
        (isInit ? init : main)
            .get(i)
            .useImage(Trees.text(spec, "image"), () -> behaviour(rules, pod, spec, isInit));
      }
    }
  }

  /** As {@link SimulatedContainer#advance}, for all containers. */
  synchronized Optional<Instant> advance(Instant now, Function<Runnable, Future<?>> start) {
    if (!hasEnded() && deadline.filter(now::isAfter).isPresent()) {
      expired = true;
      stop(now);
    }
    List<Instant> next = new ArrayList<>();
    boolean unblocked = true;
    for (SimulatedContainer container : init) {
      if (unblocked) {
        container.advance(now, start).ifPresent(next::add);
        unblocked =
            container.isLongRunning()
                ? container.hasStartedUp()
                : container.finalExitCode().equals(OptionalInt.of(0));
      }
    }
    initialized |= unblocked;
    if (initialized) {
      main.forEach(container -> container.advance(now, start).ifPresent(next::add));
    }
    if (hasEnded()) {
      init.stream().filter(SimulatedContainer::isLongRunning).forEach(sidecar -> sidecar.stop(now));
    } else {
      deadline.ifPresent(next::add);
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
        !expired
            && main.stream()
                .allMatch(container -> container.finalExitCode().equals(OptionalInt.of(0)));
    return new PodState(
        succeeded
            ? "Succeeded"
            : hasEnded()
                ? "Failed"
                : main.stream().allMatch(SimulatedContainer::hasStarted) ? "Running" : "Pending",
        expired ? "DeadlineExceeded" : "",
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
