package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import com.google.gson.JsonElement;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.Handle;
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
import io.kubedyn.core.internal.status.Endings;
import io.kubedyn.core.internal.watch.SharedStreams;
import io.kubedyn.wait.internal.Evidence;
import io.kubedyn.wait.internal.HopelessPods;
import io.kubedyn.wait.readiness.Readiness;
import io.kubedyn.wait.readiness.State;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Waits until objects meet conditions, using list and watch requests.
 *
 * <pre>{@code
 * Waiter waiter = Waiter.of(connection, RestMapper.of(connection));
 * KubeObject web = waiter.await(ref, Conditions.ready(), Duration.ofMinutes(2)).orElseThrow();
 * }</pre>
 *
 * <p>Each configuration method returns a new {@code Waiter}; this one is not changed.
 *
 * <p><b>Failures.</b> A wait continues through outages, and while a kind is not served yet. It
 * throws {@link WaitFailedException} on the first failed verdict and {@link WaitTimeoutException}
 * at the deadline. Both say what was last seen and why. A permanent read error, such as {@link
 * ForbiddenException}, is thrown unchanged. An interrupt throws {@link CancelledException}.
 *
 * <p><b>Requests.</b> A wait uses streams, and each stream is one list and then one watch. Up to
 * five named objects get a stream each. More objects share one stream per kind and namespace, or
 * one per kind if they are in more than five namespaces and cluster-wide reads are allowed.
 * Concurrent waits share streams; a wait that joins one makes a read of its own. Without permission
 * to watch, a wait polls. {@link Conditions#ready()} also reads the CRD of a custom kind, the
 * StorageClass of a pending claim, and the autoscalers beside a ready workload. After a failure or
 * timeout, a wait spends up to three more seconds reading pods, owned objects and events to explain
 * it.
 *
 * <p>A wait is never judged on a state older than its start. Conditions never run on a stream's
 * thread. A wait that falls 8 MB behind skips those events and reads again. Pending verdicts are
 * renewed each second, for rules that look at the clock.
 */
public final class Waiter implements Handle {
  private final WaitSettings settings;

  private Waiter(WaitSettings settings) {
    this.settings = settings;
  }

  /**
   * Creates a waiter for any kind. Sends nothing.
   *
   * @param connection the connection to read from
   * @param resolver finds the resource type of each kind; usually a {@code RestMapper}
   */
  public static Waiter of(Connection connection, TypeResolver resolver) {
    return new Waiter(
        new WaitSettings(
            requireNonNull(connection, "connection"), requireNonNull(resolver, "resolver")));
  }

  /**
   * Creates a waiter that needs no discovery. Sends nothing.
   *
   * @param connection the connection to read from
   * @param types the only types that it can wait for; any other causes an {@link
   *     InvalidInputException}
   */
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

  /**
   * Adds an explainer for one kind, in addition to the built-in ones.
   *
   * @param groupKind the kind and its group, such as {@code Deployment.apps}
   * @param explainer is called after a failure or timeout, for each existing object of this kind
   *     that has not met its condition
   */
  @CheckReturnValue
  public Waiter explaining(String groupKind, Explainer explainer) {
    return new Waiter(
        settings.with(
            s ->
                s.explainers =
                    Settings.plus(s.explainers, Map.entry(KindName.of(groupKind), explainer))));
  }

  /**
   * Fails the wait for a workload as soon as a pod of its current revision cannot run: a container
   * has crashed three times and is still crashing, or its image or configuration is still missing
   * after the grace period. This lists the pods of each pending workload every two seconds. It
   * needs permission to list Pods, ReplicaSets and ControllerRevisions.
   *
   * <table>
   * <caption>A container and counts as stuck once the wait has watched it for a third of {@code grace}, and</caption>
   * <tr><th>a container</th><th>counts as stuck once the wait has watched it for a third of {@code grace}, and</th></tr>
   * <tr><td>lacks its image or configuration</td><td>its pod is {@code grace} old</td></tr>
   * <tr><td>is in {@code CrashLoopBackOff} after three restarts</td><td>it has crashed again during the wait, or no restart is due: its last crash has no time, or is older than five minutes plus {@code grace}</td></tr>
   * </table>
   *
   * <p>So an apply that fixes only a ConfigMap is not failed by earlier crashes. A ReplicaSet has
   * no revisions; a pod counts if it has all that the template asks for. The wait lists the pods of
   * each pending workload every two seconds, and needs {@code list} on pods, ReplicaSets and
   * ControllerRevisions.
   *
   * @param grace how long an image or configuration may be missing
   */
  @CheckReturnValue
  public Waiter failingFast(Duration grace) {
    return new Waiter(settings.with(s -> s.grace = Durations.notNegative("grace", grace)));
  }

  /**
   * Adds the end of a crashed container's log to the explanations. A log can contain secrets, which
   * then appear in the exception and the report.
   *
   * <p>With {@code terminationMessagePolicy: FallbackToLogsOnError}, the termination message may be
   * the log, so it is shown only with this setting.
   *
   * @param lines how many lines to show; at least 1
   */
  @CheckReturnValue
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
    return EvidenceUser.supply(condition, settings.evidence, null);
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
   * Reports each changed verdict to a listener.
   *
   * @param listener replaces any earlier listener. It runs on a separate thread, one call at a
   *     time, and the wait blocks for it until the deadline. A RuntimeException is logged, and any
   *     other Throwable fails the wait.
   */
  @CheckReturnValue
  public Waiter onProgress(Consumer<WaitEvent> listener) {
    return new Waiter(settings.with(s -> s.listener = requireNonNull(listener, "listener")));
  }

  /**
   * Waits until an object with this name meets the condition. The object may be created or replaced
   * during the wait. Costs at most one list and one watch in the usual case; see {@link Waiter}.
   *
   * @param ref the object's kind, namespace and name
   * @param condition what to wait for
   * @param timeout the limit for the whole wait; zero checks once
   * @return the object as it met the condition; empty if the condition was met by its absence
   * @throws WaitFailedException as soon as a verdict is failed
   * @throws WaitTimeoutException if time runs out
   */
  public Optional<KubeObject> await(ObjectRef ref, Condition condition, Duration timeout) {
    return awaitAll(Map.of(ref, condition), timeout).observations().get(0).object();
  }

  /**
   * Waits until this object meets the condition. If it has a UID, as an object that was read or
   * applied has, a replacement with the same name does not count. Costs at most one list and one
   * watch in the usual case; see {@link Waiter}.
   *
   * @param object the object to wait for
   * @param condition what to wait for
   * @param timeout the limit for the whole wait; zero checks once
   * @return the object as it met the condition; empty if the condition was met by its absence
   * @throws WaitFailedException if the verdict is failed, or the object with this UID disappears
   *     without meeting the condition
   * @throws WaitTimeoutException if time runs out
   */
  public Optional<KubeObject> await(KubeObject object, Condition condition, Duration timeout) {
    return awaitAll(List.of(object), condition, timeout).observations().get(0).object();
  }

  /**
   * Waits until several objects meet the condition at the same time, each as {@link
   * #await(KubeObject, Condition, Duration)} does. See {@link Waiter} for the cost in requests.
   *
   * @param objects objects of any kinds and namespaces
   * @param condition what to wait for
   * @param timeout the limit for the whole wait; zero checks once
   * @return the final verdict and state of each object
   * @throws WaitFailedException as soon as a verdict is failed
   * @throws WaitTimeoutException if time runs out
   */
  public WaitReport awaitAll(
      Collection<KubeObject> objects, Condition condition, Duration timeout) {
    Condition judged = prepared(condition, timeout, objects);
    return awaitNamed(objects.stream().map(object -> Tracked.of(object, judged)).toList(), timeout);
  }

  /**
   * Waits for several named objects under one deadline, each with its own condition. See {@link
   * Waiter} for the cost in requests.
   *
   * <pre>{@code
   * waiter.awaitAll(Map.of(web, Conditions.ready(), oldWeb, Conditions.deleted()), timeout);
   * }</pre>
   *
   * @param conditions the condition for each object; the objects may be of any kinds
   * @param timeout the limit for the whole wait; zero checks once
   * @return the final verdict and state of each object
   * @throws WaitFailedException as soon as a verdict is failed
   * @throws WaitTimeoutException if time runs out
   */
  public WaitReport awaitAll(Map<ObjectRef, Condition> conditions, Duration timeout) {
    return awaitNamed(
        conditions.entrySet().stream()
            .map(e -> Tracked.of(e.getKey(), prepared(e.getValue(), timeout)))
            .toList(),
        timeout);
  }

  /**
   * Waits until every selected object meets the condition, and there are {@linkplain
   * Selection#atLeast enough} of them. An object that leaves the selection no longer counts, unless
   * it is a Job or a Pod that had ended. Costs one list and one watch in the usual case. If the
   * condition is met by absence, each object that leaves costs one more list, to confirm that it is
   * gone.
   *
   * @param selection the kind, namespace and selectors
   * @param condition what to wait for
   * @param timeout the limit for the whole wait; zero checks once
   * @return the final verdict and state of each object
   * @throws WaitFailedException as soon as a verdict is failed
   * @throws WaitTimeoutException if time runs out
   */
  public WaitReport awaitAll(Selection selection, Condition condition, Duration timeout) {
    WaitRun run = new WaitRun(settings, selection.toString(), timeout);
    return run.until(List.of(new SelectedFeed(run, selection, prepared(condition, timeout))));
  }

  /**
   * As {@link #await(ObjectRef, Condition, Duration)}, with the same requests, but without
   * blocking. No thread is blocked for this wait. The condition and the future's dependent stages
   * run on the library's threads.
   *
   * <pre>{@code
   * waiter.awaitAsync(ref, Conditions.ready(), Duration.ofMinutes(2)).thenAccept(System.out::println);
   * }</pre>
   *
   * @param ref the object's kind, namespace and name
   * @param condition what to wait for
   * @param timeout the limit for the whole wait; zero checks once
   * @return a future with the result or exception of the blocking method; cancel it to end the wait
   */
  public CompletableFuture<Optional<KubeObject>> awaitAsync(
      ObjectRef ref, Condition condition, Duration timeout) {
    return startOne(Tracked.of(ref, prepared(condition, timeout)), timeout);
  }

  /**
   * As {@link #await(KubeObject, Condition, Duration)}, with the same requests, but without
   * blocking.
   *
   * @param object the object to wait for
   * @param condition what to wait for
   * @param timeout the limit for the whole wait; zero checks once
   * @return a future with the result or exception of the blocking method; cancel it to end the wait
   */
  public CompletableFuture<Optional<KubeObject>> awaitAsync(
      KubeObject object, Condition condition, Duration timeout) {
    return startOne(Tracked.of(object, prepared(condition, timeout, List.of(object))), timeout);
  }

  /**
   * As {@link #awaitAll(Collection, Condition, Duration)}, with the same requests, but without
   * blocking.
   *
   * @param objects objects of any kinds and namespaces
   * @param condition what to wait for
   * @param timeout the limit for the whole wait; zero checks once
   * @return a future with the result or exception of the blocking method; cancel it to end the wait
   */
  public CompletableFuture<WaitReport> awaitAllAsync(
      Collection<KubeObject> objects, Condition condition, Duration timeout) {
    Condition judged = prepared(condition, timeout, objects);
    List<Tracked> tracked = objects.stream().map(object -> Tracked.of(object, judged)).toList();
    WaitRun run = runOn(tracked, timeout);
    return run.start(NamedFeed.covering(run, tracked), report -> report);
  }

  /**
   * As {@link #awaitAll(Selection, Condition, Duration)}, with the same requests, but without
   * blocking.
   *
   * @param selection the kind, namespace and selectors
   * @param condition what to wait for
   * @param timeout the limit for the whole wait; zero checks once
   * @return a future with the result or exception of the blocking method; cancel it to end the wait
   */
  public CompletableFuture<WaitReport> awaitAllAsync(
      Selection selection, Condition condition, Duration timeout) {
    WaitRun run = new WaitRun(settings, selection.toString(), timeout);
    return run.start(
        List.of(new SelectedFeed(run, selection, prepared(condition, timeout))), report -> report);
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

  /**
   * Looks in this namespace for references and selections that name none.
   *
   * @hidden
   */
  @Internal
  public Waiter defaultNamespace(String namespace) {
    return new Waiter(settings.with(s -> s.namespace = namespace));
  }

  /**
   * Keeps secrets from the listener that is set now.
   *
   * @param strike gives a tree without the secrets in it
   * @hidden
   */
  @Internal
  public Waiter redacting(UnaryOperator<JsonElement> strike) {
    Consumer<WaitEvent> listener = settings.listener;
    return listener == null
        ? this
        : onProgress(
            event ->
                listener.accept(
                    new WaitEvent(
                        event.observation().redacted(strike), event.met(), event.total())));
  }

  /**
   * For a caller that knows which objects it has just written.
   *
   * @hidden
   */
  @Internal
  public Waiter justChanged(Predicate<KubeObject> objects) {
    return new Waiter(settings.with(s -> s.justChanged = objects));
  }

  private Condition prepared(Condition given, Duration timeout) {
    return prepared(given, timeout, List.of());
  }

  /** The condition as one wait judges it. {@code known} are the states that the caller had. */
  private Condition prepared(Condition given, Duration timeout, Collection<KubeObject> known) {
    Condition supplied =
        EvidenceUser.supply(
            given, settings.evidence, new RecentChanges(settings.justChanged, timeout, known));
    // Rules for readiness, which may be the user's, say themselves what has failed.
    Condition condition = EvidenceUser.judgesReadiness(given) ? supplied : failingForGood(supplied);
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

  /** An object that has failed for good will meet no condition, except that it may be deleted. */
  private Condition failingForGood(Condition condition) {
    return object -> {
      Verdict verdict = condition.evaluate(object);
      return object
          .filter(
              live ->
                  verdict != null
                      && verdict.isPending()
                      && Endings.mayHaveFailedForGood(live)
                      && !condition.evaluate(Optional.empty()).isMet())
          .map(live -> Readiness.standard().assess(live))
          .filter(assessment -> assessment.state() == State.FAILED)
          .map(assessment -> Verdict.failed("it has failed for good: " + assessment.reason()))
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
    if (objects.size() == 1) {
      objects.get(0).markAlone();
    }
    return run;
  }
}
