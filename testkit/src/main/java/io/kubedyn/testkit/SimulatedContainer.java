package io.kubedyn.testkit;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * One container, which follows a rule through its starts, ends and restarts. Its pod's lock guards
 * it.
 */
final class SimulatedContainer {
  private static final int KILLED = 143;
  private static final long LONGEST_BACKOFF_SECONDS = 10;

  final String name;
  private final JsonObject pod;
  private final String restartPolicy;
  private final boolean hasStartupProbe;

  private String image;
  private PodRule.Behaviour behaviour;

  private ContainerState state = ContainerState.waiting("PodInitializing", "");
  private Map<String, ?> lastState = Map.of();
  private int restarts;
  private OptionalInt finalExitCode = OptionalInt.empty();
  @Nullable private Instant startedAt;
  @Nullable private Instant restartAt;
  @Nullable private Future<?> work;
  @Nullable private ContainerLog log;
  @Nullable private ContainerLog previousLog;

  /** Set by the work's own thread. */
  private volatile OptionalInt workExitCode = OptionalInt.empty();

  SimulatedContainer(
      JsonObject pod, JsonObject spec, String restartPolicy, PodRule.Behaviour behaviour) {
    this.pod = pod;
    this.name = Trees.text(spec, "name");
    this.image = Trees.text(spec, "image");
    this.restartPolicy = restartPolicy;
    this.hasStartupProbe = spec.has("startupProbe");
    this.behaviour = behaviour;
  }

  /** With another image, a container that has not ended for good starts again at once. */
  void useImage(String given, Supplier<PodRule.Behaviour> itsBehaviour) {
    if (given.equals(image) || finalExitCode.isPresent()) {
      return;
    }
    image = given;
    behaviour = itsBehaviour.get();
    if (work != null) {
      work.cancel(true);
    }
    if (hasStarted()) {
      log(false).ifPresent(ContainerLog::end);
      previousLog = log;
      restartAt = startedAt;
    }
  }

  ContainerState state() {
    return state.after(lastState, restarts);
  }

  /** Present once it has ended and will not start again. */
  OptionalInt finalExitCode() {
    return finalExitCode;
  }

  boolean hasStarted() {
    return startedAt != null;
  }

  /** A startup probe passes when the container becomes ready. */
  boolean hasStartedUp() {
    return hasStartupProbe ? state.ready() : hasStarted();
  }

  boolean isLongRunning() {
    return restartPolicy.equals("Always");
  }

  /** While it waits to be restarted, both logs are those of its last run, as on a real node. */
  Optional<ContainerLog> log(boolean previous) {
    return Optional.ofNullable(previous ? previousLog : log);
  }

  /**
   * Does all that is due, and returns when more will be; empty if only the end of its work can
   * change anything.
   *
   * @param start runs work in the background, and advances the pod when it has ended
   */
  Optional<Instant> advance(Instant now, Function<Runnable, Future<?>> start) {
    if (finalExitCode.isPresent()) {
      return Optional.empty();
    }
    if (behaviour.fault() == PodRule.Fault.CANNOT_PULL) {
      state =
          ContainerState.waiting("ImagePullBackOff", "Back-off pulling image \"" + image + "\"");
      return Optional.empty();
    }
    if (restartAt != null && now.isBefore(restartAt)) {
      return Optional.of(restartAt);
    }
    if (startedAt == null || restartAt != null) {
      begin(now, start);
    }
    Instant since = requireNonNull(startedAt);
    Instant due = since.plus(behaviour.time());
    OptionalInt ofWork = workExitCode;
    state = ContainerState.running(since, false);
    if (ofWork.isEmpty()
        || (ofWork.getAsInt() == 0 && behaviour.fault() == PodRule.Fault.NEVER_READY)) {
      return Optional.empty();
    }
    if (ofWork.getAsInt() == 0 && now.isBefore(due)) {
      return Optional.of(due);
    }
    if (ofWork.getAsInt() == 0 && behaviour.exitCode().isEmpty() && isLongRunning()) {
      state = state.asReady();
      return Optional.empty();
    }
    int code = ofWork.getAsInt() == 0 ? behaviour.exitCode().orElse(0) : ofWork.getAsInt();
    end(code, now);
    if (isLongRunning() || (code != 0 && restartPolicy.equals("OnFailure"))) {
      backOff(now);
    }
    return Optional.ofNullable(restartAt);
  }

  /** A server shuts down cleanly, and a task that is cut short has failed. */
  void stop(Instant now) {
    if (work != null) {
      work.cancel(true);
    }
    if (finalExitCode.isEmpty()) {
      end(isLongRunning() && hasStarted() && restartAt == null ? 0 : KILLED, now);
    }
  }

  private void begin(Instant now, Function<Runnable, Future<?>> start) {
    restarts += restartAt == null ? 0 : 1;
    restartAt = null;
    startedAt = now;
    ContainerLog output = new ContainerLog();
    log = output;
    behaviour.lines().forEach(output::add);
    workExitCode = behaviour.work().isPresent() ? OptionalInt.empty() : OptionalInt.of(0);
    behaviour
        .work()
        .ifPresent(
            given ->
                work =
                    start.apply(
                        () -> {
                          try {
                            given.run(new RunningPod(pod, output));
                            workExitCode = OptionalInt.of(0);
                          } catch (
                              Throwable failure) { // A failed assertion must end the container too.
                            output.add(failure.toString());
                            workExitCode = OptionalInt.of(1);
                          }
                        }));
  }

  private void end(int code, Instant now) {
    state = ContainerState.terminated(code, Objects.requireNonNullElse(startedAt, now), now);
    finalExitCode = OptionalInt.of(code);
    log(false).ifPresent(ContainerLog::end);
  }

  private void backOff(Instant now) {
    long seconds = Math.min(LONGEST_BACKOFF_SECONDS, 1L << Math.min(restarts, 4));
    finalExitCode = OptionalInt.empty();
    lastState = state.state();
    previousLog = log;
    restartAt = now.plusSeconds(seconds);
    state =
        ContainerState.waiting(
            "CrashLoopBackOff", "back-off " + seconds + "s restarting failed container=" + name);
  }
}
