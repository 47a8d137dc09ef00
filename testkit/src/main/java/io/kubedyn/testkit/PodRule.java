package io.kubedyn.testkit;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CheckReturnValue;
import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Says what some pods do on the simulated {@link Nodes}. Without a rule, a pod that runs once
 * succeeds at once, and any other becomes ready at once.
 *
 * <pre>{@code
 * plane.nodes().add(PodRule.forImage("*migrate*").logging("no such table").exitingWith(3));
 * }</pre>
 *
 * <p>In a pattern, {@code *} stands for any text. Each method returns a new rule.
 */
public final class PodRule {
  /** Stands in for the work of a container. */
  @FunctionalInterface
  public interface Work {
    /**
     * Runs on a thread of its own each time that the container starts, and is interrupted if the
     * pod is deleted.
     *
     * @throws Exception to end the container with exit code 1, and the exception in its log
     */
    void run(RunningPod pod) throws Exception;
  }

  /** What a matching container does. */
  record Behaviour(
      Duration time, OptionalInt exitCode, Fault fault, List<String> lines, Optional<Work> work) {
    static final Behaviour USUAL =
        new Behaviour(Duration.ZERO, OptionalInt.empty(), Fault.NONE, List.of(), Optional.empty());
  }

  enum Fault {
    NONE,
    CANNOT_PULL,
    NEVER_READY
  }

  private final Predicate<JsonObject> pods;

  /** Empty for a rule that is for all of a pod's main containers. */
  private final Optional<Pattern> image;

  final Behaviour behaviour;

  private PodRule(Predicate<JsonObject> pods, Optional<Pattern> image, Behaviour behaviour) {
    this.pods = pods;
    this.image = image;
    this.behaviour = behaviour;
  }

  /**
   * For the containers with such an image, init containers too. The pattern must match the whole
   * image, with its tag.
   */
  public static PodRule forImage(String pattern) {
    return new PodRule(pod -> true, Optional.of(glob(pattern)), Behaviour.USUAL);
  }

  /** For the main containers of the pods with this label. */
  public static PodRule forLabel(String key, String value) {
    return new PodRule(
        pod ->
            Trees.object(pod, "metadata", "labels").has(key)
                && Trees.text(pod, "metadata", "labels", key).equals(value),
        Optional.empty(),
        Behaviour.USUAL);
  }

  /**
   * For the main containers of the pods with such a name. A controller adds to the name, so write
   * {@code migrate-*} for the Job {@code migrate}.
   */
  public static PodRule forName(String pattern) {
    Pattern name = glob(pattern);
    return new PodRule(
        pod -> name.matcher(Trees.text(pod, "metadata", "name")).matches(),
        Optional.empty(),
        Behaviour.USUAL);
  }

  /** Limits the rule to one namespace, as a test on a shared control plane should. */
  @CheckReturnValue
  public PodRule inNamespace(String namespace) {
    return new PodRule(
        pods.and(pod -> Trees.text(pod, "metadata", "namespace").equals(namespace)),
        image,
        behaviour);
  }

  /** The container takes this long to end, or to become ready. */
  @CheckReturnValue
  public PodRule taking(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("The time must not be negative, but is " + time);
    }
    return with(
        new Behaviour(
            time, behaviour.exitCode(), behaviour.fault(), behaviour.lines(), behaviour.work()));
  }

  /**
   * The container ends with this code. If the pod's restart policy says so, it starts again after a
   * pause that grows from 1 to 10 seconds.
   */
  @CheckReturnValue
  public PodRule exitingWith(int code) {
    if (code < 0 || code > 255) {
      throw new IllegalArgumentException("An exit code is from 0 to 255, not " + code);
    }
    return with(
        new Behaviour(
            behaviour.time(),
            OptionalInt.of(code),
            behaviour.fault(),
            behaviour.lines(),
            behaviour.work()));
  }

  /**
   * The container ends with code 1 each time, so that a long-running pod is in {@code
   * CrashLoopBackOff}.
   */
  @CheckReturnValue
  public PodRule crashing() {
    return exitingWith(1);
  }

  /** The container stays in {@code ImagePullBackOff}. */
  @CheckReturnValue
  public PodRule failingToPull() {
    return with(Fault.CANNOT_PULL);
  }

  /** The container runs, but neither becomes ready nor ends. */
  @CheckReturnValue
  public PodRule neverReady() {
    return with(Fault.NEVER_READY);
  }

  /** The container writes these lines to its log when it starts. */
  @CheckReturnValue
  public PodRule logging(String... lines) {
    return with(
        new Behaviour(
            behaviour.time(),
            behaviour.exitCode(),
            behaviour.fault(),
            Stream.concat(behaviour.lines().stream(), Stream.of(lines)).toList(),
            behaviour.work()));
  }

  /** The container does this work before it ends or becomes ready. */
  @CheckReturnValue
  public PodRule running(Work work) {
    return with(
        new Behaviour(
            behaviour.time(),
            behaviour.exitCode(),
            behaviour.fault(),
            behaviour.lines(),
            Optional.of(work)));
  }

  boolean matches(JsonObject pod, JsonObject container, boolean isInit) {
    return pods.test(pod)
        && image
            .map(pattern -> pattern.matcher(Trees.text(container, "image")).matches())
            .orElse(!isInit);
  }

  private PodRule with(Fault fault) {
    return with(
        new Behaviour(
            behaviour.time(), behaviour.exitCode(), fault, behaviour.lines(), behaviour.work()));
  }

  private PodRule with(Behaviour other) {
    return new PodRule(pods, image, other);
  }

  private static Pattern glob(String pattern) {
    return Pattern.compile(
        Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(joining(".*")));
  }
}
