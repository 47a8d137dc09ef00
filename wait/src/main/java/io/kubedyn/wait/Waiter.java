package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.TypeResolver;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.watch.SharedStreams;
import io.kubedyn.wait.internal.Evidence;
import io.kubedyn.wait.internal.HopelessPods;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Waits for objects to meet conditions, by list and watch.
 *
 * <pre>{@code
 * KubeObject web = waiter.await(ref, Conditions.ready(), Duration.ofMinutes(2)).orElseThrow();
 * }</pre>
 *
 * <p>A wait outlasts outages and kinds that are not served yet. It throws {@link
 * WaitFailedException} on the first failed verdict and {@link WaitTimeoutException} at the
 * deadline, each with what was last seen and why. A read that is refused for good is thrown as it
 * is, such as {@link ForbiddenException}. A timeout of zero looks once.
 */
public final class Waiter {
  private final WaitSettings settings;

  private Waiter(WaitSettings settings) {
    this.settings = settings;
  }

  /** A waiter that asks a resolver, such as a {@code RestMapper}, how kinds are served. */
  public static Waiter of(Connection connection, TypeResolver resolver) {
    return new Waiter(
        new WaitSettings(
            requireNonNull(connection, "connection"), requireNonNull(resolver, "resolver")));
  }

  /** A waiter for these types alone, which needs no discovery. */
  public static Waiter of(Connection connection, ResourceType... types) {
    List<ResourceType> known = List.of(types);
    // Not KindNotServedException, which would be waited out.
    return of(
        connection,
        gvk ->
            known.stream()
                .filter(type -> type.gvk().equals(gvk))
                .findFirst()
                .orElseThrow(
                    () ->
                        new InvalidInputException(
                            gvk + " is not among the waiter's types " + known)));
  }

  /** A waiter that also asks this explainer about a kind, written as {@code Deployment.apps}. */
  public Waiter explaining(String groupKind, Explainer explainer) {
    return new Waiter(
        settings.with(
            s ->
                s.explainers =
                    Settings.plus(s.explainers, Map.entry(KindName.of(groupKind), explainer))));
  }

  /**
   * A waiter that fails a workload once a pod of its current revision is hopeless: a container has
   * crashed three times and still does, or its image or configuration is still missing after the
   * grace period. This lists the pods of each pending workload every two seconds, and needs that
   * right, and that to list ReplicaSets and ControllerRevisions.
   */
  public Waiter failingFast(Duration grace) {
    return new Waiter(settings.with(s -> s.grace = Durations.notNegative("grace", grace)));
  }

  /**
   * A waiter whose explanations end with the last lines of a crashed container's log. A log can
   * hold secrets, which then reach the exception and the report.
   */
  public Waiter showingLogs(int lines) {
    if (lines < 1) {
      throw new IllegalArgumentException("lines must be positive, but is " + lines);
    }
    return new Waiter(settings.with(s -> s.logLines = lines));
  }

  /**
   * The condition as this waiter's waits judge it, with CRDs.
   *
   * @hidden
   */
  @Internal
  public Condition supplied(Condition condition) {
    return EvidenceUser.supply(condition, settings.evidence);
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public Evidence evidence() {
    return settings.evidence;
  }

  /**
   * A waiter whose waits end as soon as one object has met its condition.
   *
   * @hidden
   */
  @Internal
  public Waiter untilAny() {
    return new Waiter(settings.with(s -> s.untilAny = true));
  }

  /**
   * A waiter for callers that expect timeouts, and would not read the explanations.
   *
   * @hidden
   */
  @Internal
  public Waiter unexplained() {
    return new Waiter(settings.with(s -> s.explains = false));
  }

  /**
   * A waiter that tells a listener of each changed verdict. The listener runs on a thread of its
   * own, one call at a time, and the wait waits for it until its deadline. A RuntimeException is
   * logged, and any other Throwable fails the wait.
   */
  public Waiter onProgress(Consumer<WaitEvent> listener) {
    return new Waiter(settings.with(s -> s.listener = requireNonNull(listener, "listener")));
  }

  /**
   * Waits for whichever object has this name, now or later.
   *
   * @return the state that met the condition; empty if the object's absence did
   */
  public Optional<KubeObject> await(ObjectRef ref, Condition condition, Duration timeout) {
    return awaitAll(Map.of(ref, condition), timeout).observations().get(0).object();
  }

  /**
   * Waits for this very object if it has a UID, as one that was read or applied has. If it vanishes
   * without meeting the condition, the wait fails at once.
   *
   * @return the state that met the condition; empty if the object's absence did
   */
  public Optional<KubeObject> await(KubeObject object, Condition condition, Duration timeout) {
    return awaitAll(List.of(object), condition, timeout).observations().get(0).object();
  }

  /**
   * Waits for objects of any kinds under one deadline, each as {@link #await(KubeObject, Condition,
   * Duration)} does.
   */
  public WaitReport awaitAll(
      Collection<KubeObject> objects, Condition condition, Duration timeout) {
    Condition judged = prepared(condition);
    return awaitNamed(objects.stream().map(object -> Tracked.of(object, judged)).toList(), timeout);
  }

  /** Waits for named objects of any kinds under one deadline, each with a condition of its own. */
  public WaitReport awaitAll(Map<ObjectRef, Condition> conditions, Duration timeout) {
    return awaitNamed(
        conditions.entrySet().stream()
            .map(e -> Tracked.of(e.getKey(), prepared(e.getValue())))
            .toList(),
        timeout);
  }

  /**
   * Waits until every selected object has met the condition, and there are {@linkplain
   * Selection#atLeast enough}. One that leaves the selection before that is forgotten.
   */
  public WaitReport awaitAll(Selection selection, Condition condition, Duration timeout) {
    WaitRun run = new WaitRun(settings, selection.toString(), timeout);
    return run.until(List.of(new SelectedFeed(run, selection, prepared(condition))));
  }

  /**
   * As {@link #await(ObjectRef, Condition, Duration)}, without blocking. The wait holds no thread,
   * and cancelling the future ends it. The condition and the future's dependents run on the
   * library's threads.
   *
   * <pre>{@code
   * waiter.awaitAsync(ref, Conditions.ready(), Duration.ofMinutes(2)).thenAccept(System.out::println);
   * }</pre>
   *
   * @return a future that fails with what {@code await} would throw
   */
  public CompletableFuture<Optional<KubeObject>> awaitAsync(
      ObjectRef ref, Condition condition, Duration timeout) {
    return startOne(Tracked.of(ref, prepared(condition)), timeout);
  }

  /** As {@link #await(KubeObject, Condition, Duration)}, without blocking. */
  public CompletableFuture<Optional<KubeObject>> awaitAsync(
      KubeObject object, Condition condition, Duration timeout) {
    return startOne(Tracked.of(object, prepared(condition)), timeout);
  }

  /** As {@link #awaitAll(Collection, Condition, Duration)}, without blocking. */
  public CompletableFuture<WaitReport> awaitAllAsync(
      Collection<KubeObject> objects, Condition condition, Duration timeout) {
    Condition judged = prepared(condition);
    List<Tracked> tracked = objects.stream().map(object -> Tracked.of(object, judged)).toList();
    WaitRun run = runOn(tracked, timeout);
    return run.start(NamedFeed.covering(run, tracked), report -> report);
  }

  /** As {@link #awaitAll(Selection, Condition, Duration)}, without blocking. */
  public CompletableFuture<WaitReport> awaitAllAsync(
      Selection selection, Condition condition, Duration timeout) {
    WaitRun run = new WaitRun(settings, selection.toString(), timeout);
    return run.start(
        List.of(new SelectedFeed(run, selection, prepared(condition))), report -> report);
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public SharedStreams streams() {
    return settings.streams;
  }

  private Condition prepared(Condition given) {
    Condition condition = supplied(given);
    if (settings.grace == null) {
      return condition;
    }
    HopelessPods pods = new HopelessPods(settings.connection, settings.grace);
    return object -> {
      Verdict verdict = condition.evaluate(object);
      // Hopeless pods do not keep their workload from being deleted.
      return object
          .filter(live -> verdict.isPending() && !condition.evaluate(Optional.empty()).isMet())
          .flatMap(pods::why)
          .map(Verdict::failed)
          .orElse(verdict);
    };
  }

  private WaitReport awaitNamed(List<Tracked> objects, Duration timeout) {
    WaitRun run = runOn(objects, timeout);
    return run.until(NamedFeed.covering(run, objects));
  }

  private CompletableFuture<Optional<KubeObject>> startOne(Tracked object, Duration timeout) {
    WaitRun run = runOn(List.of(object), timeout);
    return run.start(
        NamedFeed.covering(run, List.of(object)), report -> report.observations().get(0).object());
  }

  private WaitRun runOn(List<Tracked> objects, Duration timeout) {
    WaitRun run =
        new WaitRun(
            settings,
            objects.size() == 1 ? objects.get(0).ref.toString() : objects.size() + " objects",
            timeout);
    objects.forEach(run::track);
    return run;
  }
}
