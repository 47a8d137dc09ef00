package io.kubedyn.apply;

import static java.util.Objects.requireNonNull;

import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.apply.internal.applyset.SetScope;
import io.kubedyn.apply.internal.fields.FieldPattern;
import io.kubedyn.apply.internal.normalize.Desired;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.FieldValidation;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.sweep.Watch;
import io.kubedyn.wait.Explainer;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitTimeoutException;
import io.kubedyn.wait.Waiter;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Applies a set of objects, in any order, by server-side apply.
 *
 * <pre>{@code
 * ApplyReport report = kube.applier().fieldManager("shop").apply(Manifests.read(Path.of("deploy")));
 * }</pre>
 *
 * <p>Adjectives return a new applier.
 */
public final class Applier {
  private final ApplySettings settings;

  private Applier(ApplySettings settings) {
    this.settings = settings;
  }

  /** An applier for a target, with the default settings. */
  public static Applier on(Cluster cluster) {
    return new Applier(new ApplySettings(cluster));
  }

  /**
   * The owner of the applied fields; {@code kubedyn} by default. An apply removes the fields that
   * its manager applied before and no longer sends.
   */
  public Applier fieldManager(String name) {
    return with(s -> s.fieldManager = Names.checkFieldManager(name));
  }

  /** Takes over the fields that other managers own with other values, instead of failing. */
  public Applier force() {
    return with(s -> s.force = true);
  }

  /** Where namespaced objects go that name no namespace; the connection's default otherwise. */
  public Applier defaultNamespace(String namespace) {
    return with(s -> s.namespace = Names.checkPathSegment("namespace", namespace));
  }

  /** Adds these labels to every object, over its own. Templates and selectors are left alone. */
  public Applier commonLabels(Map<String, String> labels) {
    labels.forEach(
        (key, value) -> {
          Names.checkLabelKey(key);
          Names.checkLabelValue(key, value);
        });
    Map<String, String> all = new TreeMap<>(settings.labels);
    all.putAll(labels);
    return with(s -> s.labels = all);
  }

  /**
   * Has the server check every write, and store nothing. The report then holds a {@linkplain
   * ApplyReport#diff() diff}.
   */
  public Applier dryRun() {
    return with(s -> s.dryRun = true);
  }

  /**
   * After a successful apply, and any wait, deletes what earlier applies of this set made and this
   * one lacks. The set is recorded in a ConfigMap of this namespace and name.
   */
  public Applier prune(String namespace, String name) {
    return with(s -> s.set = new ApplySet(namespace, name));
  }

  /** What to do about objects that others manage; {@link OwnershipPolicy#share()} by default. */
  public Applier ownership(OwnershipPolicy policy) {
    return with(s -> s.ownership = requireNonNull(policy, "policy"));
  }

  /**
   * Sends a field only when the object is created, and never changes or resets it afterwards, as
   * {@code spec.replicas} under an autoscaler needs.
   *
   * @param fieldPath a {@link io.kubedyn.core.FieldPath}, in which {@code [*]} stands for every
   *     element of a list. A new element is sent whole.
   * @throws InvalidInputException if the path can never take effect
   */
  public Applier leaveToOthers(ObjectMatcher objects, String fieldPath) {
    return with(
        s ->
            s.leftFields =
                Settings.plus(s.leftFields, Map.entry(objects, FieldPattern.parse(fieldPath))));
  }

  /**
   * Never changes these objects. One that differs in a field that was asked for fails, naming it.
   */
  public Applier createOnly(ObjectMatcher objects) {
    return createOnly(objects, "give it a new name, or delete the live one");
  }

  /** As {@link #createOnly(ObjectMatcher)}, with advice of your own at the end of the error. */
  public Applier createOnly(ObjectMatcher objects, String advice) {
    return with(s -> s.createOnly = Settings.plus(s.createOnly, Map.entry(objects, advice)));
  }

  /**
   * Creates these objects if they are absent, and otherwise leaves them as they are, whatever they
   * hold. This is for content that is new in each rendering, such as a chart's generated password.
   */
  public Applier createIfAbsent(ObjectMatcher objects) {
    return with(s -> s.createdIfAbsent = Settings.plus(s.createdIfAbsent, objects));
  }

  /**
   * Deletes and creates these objects when an immutable field is to change, once a dry run has
   * validated the replacement. A running Job, and an object of a {@linkplain #protect protected
   * kind}, must be matched by {@linkplain ObjectMatcher#kind kind} or {@linkplain
   * ObjectMatcher#object name}. An object fails instead if it has a keep mark, or would take a
   * protected object with it.
   */
  public Applier recreateIfImmutable(ObjectMatcher objects) {
    return with(s -> s.recreated = Settings.plus(s.recreated, objects));
  }

  /** Adds a hook that may change each object before it is sent. Hooks run in the order given. */
  public Applier amending(Amender hook) {
    return with(s -> s.amenders = Settings.plus(s.amenders, hook));
  }

  /**
   * Protects a kind as claims are protected: without {@link #allowDataLoss()}, neither its objects
   * nor their owners are deleted. A call that is to delete something fails if there is no such
   * kind.
   *
   * @param groupKind as in {@code Cluster.postgresql.cnpg.io}
   */
  public Applier protect(String groupKind) {
    return with(s -> s.protectedKinds = Settings.plus(s.protectedKinds, KindName.of(groupKind)));
  }

  /**
   * Has a prune fail, and delete nothing, if it would delete more than this share of the members
   * that the set had before the call.
   *
   * @param share from 0 to 1
   */
  public Applier pruneAtMost(double share) {
    if (!(share >= 0 && share <= 1)) {
      throw new IllegalArgumentException("share must be from 0 to 1, but is " + share);
    }
    return with(s -> s.largestPrunedShare = share);
  }

  /** Fails an object that is a member of another prune set, instead of taking it with a warning. */
  public Applier refuseMembersOfOtherSets() {
    return with(s -> s.refusesOtherSets = true);
  }

  /**
   * Lets Namespaces, CRDs, claims, volumes and the other {@linkplain #protect protected kinds} be
   * deleted, which are otherwise skipped and reported. Objects with a keep mark still stay.
   */
  public Applier allowDataLoss() {
    return with(s -> s.allowDataLoss = true);
  }

  /**
   * Follows the input's Helm hooks, Argo CD hooks and sync waves, and {@code depends-on}, in an
   * apply and in a {@link #delete}. A {@linkplain #prune prune set} tells an install from an
   * upgrade; without one, the hooks of both run.
   *
   * <p>Each wait for a hook, a wave or a dependency gets the time of {@link #awaitReady}, within
   * the {@link #timeout}.
   */
  public Applier followAnnotations() {
    return with(s -> s.followsAnnotations = true);
  }

  /**
   * Undoes an apply that fails, or whose wait does: puts back the fields that it changed, deletes
   * what it created, and with {@link #awaitReady} waits again. The call still throws the first
   * failure, whose report has the {@linkplain ApplyReport#rollback() rollback}. An interrupted call
   * is not undone.
   */
  public Applier rollbackOnFailure() {
    return with(s -> s.rollsBack = true);
  }

  /**
   * Refuses, before the first write, to change or prune anything that a dry run did not show. This
   * costs another dry run.
   *
   * <pre>{@code
   * applier.asReviewed(ApplyReport.fromJson(saved)).apply(objects);
   * }</pre>
   *
   * @param dryRun the report of a successful dry run with the same settings
   * @throws InvalidInputException if the report is of a real apply, or of one that failed
   */
  public Applier asReviewed(ApplyReport dryRun) {
    if (!dryRun.isDryRun()
        || dryRun.failure().isPresent()
        || !dryRun.changes(Action.FAILED).isEmpty()) {
      throw new InvalidInputException(
          "the reviewed report is not that of a successful dry run; make one, and review it");
    }
    return with(s -> s.reviewed = dryRun);
  }

  /** Goes on after an object fails, and throws only at the end. */
  public Applier continueOnError() {
    return with(s -> s.continueOnError = true);
  }

  /** Sends every object, even one that is seen to be as asked, so that admission sees it again. */
  public Applier alwaysSend() {
    return with(s -> s.alwaysSend = true);
  }

  /** What the server does about fields that a kind does not have; it refuses them by default. */
  public Applier fieldValidation(FieldValidation validation) {
    return with(s -> s.validation = requireNonNull(validation, "validation"));
  }

  /** The time for applying or deleting the whole set; ten minutes by default. */
  public Applier timeout(Duration timeout) {
    return with(s -> s.timeout = Durations.positive("timeout", timeout));
  }

  /**
   * How long to wait for an obstacle that may pass, such as an unreachable webhook or an object
   * that is still being deleted; 30 seconds by default.
   */
  public Applier patience(Duration patience) {
    return with(s -> s.patience = Durations.notNegative("patience", patience));
  }

  /**
   * After applying, waits this long for every object to be ready. If one fails or time runs out,
   * the {@link ApplyException}'s cause is a {@link WaitFailedException} or {@link
   * WaitTimeoutException} that says why.
   */
  public Applier awaitReady(Duration timeout) {
    return with(s -> s.readyTimeout = Durations.notNegative("timeout", timeout));
  }

  /** What ready means; {@link Readiness#standard()} by default. */
  public Applier readiness(Readiness readiness) {
    return with(s -> s.readiness = requireNonNull(readiness, "readiness"));
  }

  /** Adds to the explanations of a wait that fails, as {@link Waiter#explaining} does. */
  public Applier explaining(String groupKind, Explainer explainer) {
    var unused = KindName.of(groupKind); // Refused now, and not after the apply.
    return waiting(waiter -> waiter.explaining(groupKind, explainer));
  }

  /**
   * Any other setting of the waits, as in {@code waiting(w ->
   * w.failingFast(grace).showingLogs(20))}.
   */
  public Applier waiting(UnaryOperator<Waiter> settings) {
    return with(s -> s.waiterSettings = Settings.plus(s.waiterSettings, settings));
  }

  /**
   * Tells a listener of each step, on a thread of its own and one call at a time. The work waits
   * for it, and fails if it has not returned by the deadline. A RuntimeException is logged, and any
   * other Throwable fails the call.
   */
  public Applier onProgress(Consumer<ApplyEvent> listener) {
    return with(s -> s.listener = requireNonNull(listener, "listener"));
  }

  /**
   * Checks the whole input, then applies it in stages, concurrently within each. Costs a list for
   * each kind and namespace, or a get for each of a few objects, and a patch for each that is not
   * seen to be as asked.
   *
   * @throws ApplyException with the report, if any object was not applied. A fault in the input is
   *     found before anything is written. Applying again picks up where this stopped.
   */
  public ApplyReport apply(Collection<KubeObject> objects) {
    if (settings.set == null && settings.largestPrunedShare < 1) {
      throw new IllegalStateException(
          "pruneAtMost needs a set; name it with prune(namespace, name)");
    }
    if (objects.isEmpty() && settings.set != null) {
      throw new ApplyException(
          ApplyReport.empty(settings.dryRun),
          new InvalidInputException(
              "refusing to prune all of " + settings.set + ": the input is empty"));
    }
    List<KubeObject> input = List.copyOf(objects);
    if (settings.reviewed == null) {
      return ApplySession.applyAndPrune(settings, input);
    }
    Review review = new Review(settings.reviewed);
    ApplySettings reviewing = settings.with(s -> s.review = review);
    ApplyReport preview = review.check(reviewing, input);
    return settings.dryRun ? preview : ApplySession.applyAndPrune(reviewing, input);
  }

  /** As {@link #apply(Collection)}. */
  public ApplyReport apply(KubeObject first, KubeObject... more) {
    return apply(Stream.concat(Stream.of(first), Stream.of(more)).toList());
  }

  /**
   * Compares the live objects with the input, and says who changed them. It stores nothing, and a
   * conflict is no error.
   *
   * <pre>{@code
   * kube.applier().drift(objects).stream().filter(d -> !d.isInSync()).forEach(System.out::println);
   * }</pre>
   *
   * <p>Costs the reads of an apply, and a dry run for each object that is not seen to be as asked.
   *
   * @param objects the input, as it would be applied with this applier's settings
   * @return an entry for each object
   * @throws ApplyException if the input has a fault, or the check could not be finished
   */
  public List<Drift> drift(Collection<KubeObject> objects) {
    return new DriftCheck(settings).run(List.copyOf(objects));
  }

  /**
   * Uninstalls a set: the stages of an apply in reverse, each gone with its dependents before the
   * next begins. So custom resources go while their operator and CRD still exist. Only the objects
   * given go, whatever {@link #prune} says.
   *
   * @throws DeleteException with the report, if an object is refused or the {@link #timeout} passes
   */
  public DeleteReport delete(Collection<KubeObject> objects) {
    return new Uninstall(settings).of(List.copyOf(objects));
  }

  /**
   * Uninstalls the {@linkplain #prune prune set} as {@link #delete} would its members, but for the
   * parents of other sets. Its parent goes last, unless a member stays.
   *
   * @throws IllegalStateException if no set is named
   * @throws DeleteException with the report, if an object is refused or the {@link #timeout} passes
   */
  public DeleteReport deleteSet() {
    if (settings.set == null) {
      throw new IllegalStateException("name the set with prune(namespace, name)");
    }
    return new Uninstall(settings).of(settings.set);
  }

  /**
   * For a handle, whose object is applied whatever its annotations say.
   *
   * @hidden
   */
  @Internal
  public Applier ignoringAnnotations() {
    return with(s -> s.ignoresAnnotations = true);
  }

  /**
   * Watches the members of the {@linkplain #prune prune set}, in whichever kinds and namespaces it
   * has or comes to have. Costs a stream for the parent, and one for each of its kinds and
   * namespaces.
   *
   * @return a watch to close, which begins with the members that exist
   * @throws IllegalStateException if no set is named
   */
  public Watch watchSet() {
    if (settings.set == null) {
      throw new IllegalStateException("name the set with prune(namespace, name)");
    }
    return Watch.ofAll(new SetScope(settings.cluster, settings.set));
  }

  /**
   * Applies one object over a state that the caller has read and judged.
   *
   * @throws ConflictException if that is no longer its state
   * @hidden
   */
  @Internal
  public Change applyOver(KubeObject object, Optional<KubeObject> live) {
    if (settings.dryRun
        || settings.set != null
        || settings.readyTimeout != null
        || settings.followsAnnotations
        || settings.rollsBack
        || settings.reviewed != null) {
      throw new InvalidInputException(
          "a component takes only an applier's rules for objects, and no dry run, prune, wait, hooks, rollback or review");
    }
    return new ObjectApplier(settings, settings.liveState(), new ObjectApplier.Run() {})
        .applyOver(Desired.of(object, settings.labels), live);
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public Cluster cluster() {
    return settings.cluster;
  }

  /**
   * A waiter with this applier's explainers.
   *
   * @hidden
   */
  @Internal
  public Waiter waiter() {
    return settings.waiter();
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public boolean isDryRun() {
    return settings.dryRun;
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public boolean prunes() {
    return settings.set != null;
  }

  /**
   * Applies as one part of a session, which prunes when all its parts are done.
   *
   * @hidden
   */
  @Internal
  public ApplyReport applyIn(
      ApplySession session, Collection<KubeObject> objects, UnaryOperator<Applier> forThisPart) {
    ApplySettings own =
        requireNonNull(forThisPart.apply(this), "the applier's settings returned null").settings;
    if (own.reviewed != null) {
      throw new InvalidInputException("asReviewed holds for one apply, and not for a plan");
    }
    if (own.dryRun != settings.dryRun
        || !Objects.equals(own.set, settings.set)
        || !own.cluster.equals(settings.cluster)) {
      throw new InvalidInputException(
          "a phase cannot have its own dry run, prune set or cluster; set those on the plan");
    }
    session.pruneWith(settings);
    return session.apply(own, List.copyOf(objects));
  }

  ApplySettings settings() {
    return settings;
  }

  private Applier with(Consumer<ApplySettings> change) {
    return new Applier(settings.with(change));
  }
}
