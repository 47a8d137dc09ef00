package io.kubedyn.apply;

import static java.util.Objects.requireNonNull;

import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.apply.internal.applyset.SetScope;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.FieldValidation;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.internal.fields.FieldPattern;
import io.kubedyn.internal.normalize.Desired;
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
 * Applies a set of objects by server-side apply. Give the objects in any order: the applier sorts
 * them into stages, so that a CRD, for example, is applied before its custom resources.
 *
 * <pre>{@code
 * ApplyReport report = kube.applier().fieldManager("shop").apply(Manifests.read(Path.of("deploy")));
 * }</pre>
 *
 * <p>Each configuration method returns a new {@code Applier}; this one is not changed.
 */
public final class Applier {
  private final ApplySettings settings;

  private Applier(ApplySettings settings) {
    this.settings = settings;
  }

  /** Returns an applier for a cluster, with the default settings. */
  public static Applier on(Cluster cluster) {
    return new Applier(new ApplySettings(cluster));
  }

  /**
   * Sets the field manager, which the server records as the owner of the applied fields. An apply
   * removes the fields that its manager applied before and no longer sends.
   *
   * @param name the manager's name; {@code kubedyn} by default
   */
  public Applier fieldManager(String name) {
    return with(s -> s.fieldManager = Names.checkFieldManager(name));
  }

  /** Takes over the fields that other managers own with other values, instead of failing. */
  public Applier force() {
    return with(s -> s.force = true);
  }

  /**
   * Sets the namespace for namespaced objects that name none. By default it is the connection's.
   */
  public Applier defaultNamespace(String namespace) {
    return with(s -> s.namespace = Names.checkPathSegment("namespace", namespace));
  }

  /**
   * Adds these labels to every object, replacing its own labels with the same keys. Templates and
   * selectors are not changed.
   */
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
   * Makes every write a dry run: the server checks it and stores nothing. The report then holds a
   * {@linkplain ApplyReport#diff() diff}.
   */
  public Applier dryRun() {
    return with(s -> s.dryRun = true);
  }

  /**
   * Turns on pruning. After a successful apply, and after any wait, deletes the objects that
   * earlier applies of this set contained and this one does not. The set is recorded in a
   * ConfigMap, called its parent.
   *
   * @param namespace the namespace of the parent ConfigMap
   * @param name the name of the parent ConfigMap
   */
  public Applier prune(String namespace, String name) {
    return with(s -> s.set = new ApplySet(namespace, name));
  }

  /**
   * Sets what happens to objects that have other field managers; {@link OwnershipPolicy#share()} by
   * default.
   */
  public Applier ownership(OwnershipPolicy policy) {
    return with(s -> s.ownership = requireNonNull(policy, "policy"));
  }

  /**
   * Sends a field only when the object is created, and never changes or resets it afterwards, as
   * {@code spec.replicas} under an autoscaler needs.
   *
   * @param objects the objects that the rule applies to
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
   * Creates the matching objects, but never changes them. If a live object differs in a field that
   * the input sets, that object fails, and the error names the field.
   */
  public Applier createOnly(ObjectMatcher objects) {
    return createOnly(objects, "give it a new name, or delete the live one");
  }

  /**
   * Like {@link #createOnly(ObjectMatcher)}, with your own advice in the error.
   *
   * @param objects the objects that the rule applies to
   * @param advice the end of the error message, which tells the user what to do
   */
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
   * ObjectMatcher#object name}. An object fails instead if it has a {@linkplain #allowDataLoss()
   * keep mark}, or if deleting it would also delete a protected object.
   */
  public Applier recreateIfImmutable(ObjectMatcher objects) {
    return with(s -> s.recreated = Settings.plus(s.recreated, objects));
  }

  /**
   * Adds a function that may change each object before it is sent.
   *
   * @param hook runs after the functions that were added earlier
   */
  public Applier amending(Amender hook) {
    return with(s -> s.amenders = Settings.plus(s.amenders, hook));
  }

  /**
   * Protects a kind in the same way as PersistentVolumeClaims: without {@link #allowDataLoss()},
   * neither its objects nor their owners are deleted. If the server has no such kind, a call that
   * would delete something fails.
   *
   * @param groupKind the kind and its group, such as {@code Cluster.postgresql.cnpg.io}
   */
  public Applier protect(String groupKind) {
    return with(s -> s.protectedKinds = Settings.plus(s.protectedKinds, KindName.of(groupKind)));
  }

  /**
   * Limits pruning. A prune that would delete too many objects fails, and deletes nothing.
   *
   * @param share the largest fraction that may be deleted, from 0 to 1, of the members that the set
   *     had before the call
   * @throws IllegalArgumentException if the share is outside that range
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
   * Allows deleting Namespaces, CRDs, PersistentVolumeClaims, PersistentVolumes and the other
   * {@linkplain #protect protected kinds}. Otherwise they are skipped and reported.
   *
   * <p>An object with a keep mark is still not deleted. A keep mark is an annotation such as {@code
   * kubedyn.io/prune: disabled} or {@code helm.sh/resource-policy: keep}.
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
   * Undoes an apply if it fails or its wait fails: restores the fields that it changed, deletes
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

  /** Continues after an object fails, and throws only at the end. */
  public Applier continueOnError() {
    return with(s -> s.continueOnError = true);
  }

  /**
   * Sends every object, even one that already matches the input, so that admission control sees it
   * again.
   */
  public Applier alwaysSend() {
    return with(s -> s.alwaysSend = true);
  }

  /** Sets what the server does about unknown fields; it refuses them by default. */
  public Applier fieldValidation(FieldValidation validation) {
    return with(s -> s.validation = requireNonNull(validation, "validation"));
  }

  /** Sets the time limit for applying or deleting the whole set; ten minutes by default. */
  public Applier timeout(Duration timeout) {
    return with(s -> s.timeout = Durations.positive("timeout", timeout));
  }

  /**
   * Sets how long to wait for a temporary problem to end, such as an unreachable webhook or an
   * object that is still being deleted.
   *
   * @param patience 30 seconds by default; zero means not to wait
   */
  public Applier patience(Duration patience) {
    return with(s -> s.patience = Durations.notNegative("patience", patience));
  }

  /**
   * After applying, waits for every object to be ready. If one fails or time runs out, the cause of
   * the {@link ApplyException} is a {@link WaitFailedException} or {@link WaitTimeoutException}
   * that says why.
   *
   * @param timeout the time limit for the wait; zero checks once
   */
  public Applier awaitReady(Duration timeout) {
    return with(s -> s.readyTimeout = Durations.notNegative("timeout", timeout));
  }

  /**
   * Sets the rules that decide whether an object is ready; {@link Readiness#standard()} by default.
   */
  public Applier readiness(Readiness readiness) {
    return with(s -> s.readiness = requireNonNull(readiness, "readiness"));
  }

  /**
   * Adds to the explanations of a failed wait, as {@link Waiter#explaining} does.
   *
   * @param groupKind the kind to explain, such as {@code Deployment.apps}
   * @param explainer says why an object of that kind is not ready
   */
  public Applier explaining(String groupKind, Explainer explainer) {
    var unused = KindName.of(groupKind); // Refused now, and not after the apply.
    return waiting(waiter -> waiter.explaining(groupKind, explainer));
  }

  /**
   * Changes any other setting of the waits.
   *
   * @param settings returns the changed waiter, as in {@code w ->
   *     w.failingFast(grace).showingLogs(20)}
   */
  public Applier waiting(UnaryOperator<Waiter> settings) {
    return with(s -> s.waiterSettings = Settings.plus(s.waiterSettings, settings));
  }

  /**
   * Reports each step to a listener. The work waits for the listener, and fails if it has not
   * returned by the deadline.
   *
   * @param listener is called on a separate thread, one call at a time. If it throws a
   *     RuntimeException, that is logged; any other Throwable fails the call.
   */
  public Applier onProgress(Consumer<ApplyEvent> listener) {
    return with(s -> s.listener = requireNonNull(listener, "listener"));
  }

  /**
   * Checks the whole input, then applies it in stages. The objects of one stage are applied
   * concurrently. Then waits and prunes, if that is configured.
   *
   * <p>Costs one list for each kind and namespace, or one get for each object where there are only
   * a few, and one patch for each object that is not known to match the input. Waiting and pruning
   * add their own requests.
   *
   * @param objects the desired objects, in any order
   * @return what happened to each object
   * @throws ApplyException with the report, if an object was not applied, the wait or the prune
   *     failed, or the input is empty while pruning is on. An error in the input is found before
   *     anything is written. Apply again to finish the work.
   * @throws IllegalStateException if {@link #pruneAtMost} sets a limit without {@link #prune}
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

  /**
   * Applies the given objects, with the same steps and cost as {@link #apply(Collection)}.
   *
   * @param first an object to apply
   * @param more further objects, in any order
   * @return what happened to each object
   * @throws ApplyException with the report, if an object was not applied, or the wait or the prune
   *     failed
   */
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
   * <p>Costs the reads of an apply, and a dry run for each object that is not known to match the
   * input.
   *
   * @param objects the input, as it would be applied with this applier's settings
   * @return one entry for each object, except hooks and skipped objects
   * @throws ApplyException if the input is invalid, or the check could not be finished
   */
  public List<Drift> drift(Collection<KubeObject> objects) {
    return new DriftCheck(settings).run(List.copyOf(objects));
  }

  /**
   * Uninstalls the given objects, in about the reverse order of an apply. Waits for each stage and
   * its dependents to be gone before it starts the next, so custom resources are deleted while
   * their operator and CRD still exist. It does not delete other members of the {@linkplain #prune
   * prune set}. {@linkplain #allowDataLoss() Protected objects} are skipped.
   *
   * <pre>{@code
   * DeleteReport report = kube.applier().delete(Manifests.read(Path.of("deploy")));
   * }</pre>
   *
   * <p>Costs discovery, and a get and a delete for each object. Finding dependents costs a metadata
   * list of every kind at the start and at the end, and further lists and watches for each stage.
   *
   * @param objects the objects to delete, in any order
   * @return what happened to each object, and the dependents that were deleted with them
   * @throws DeleteException with the report, if the input is invalid, an object cannot be deleted,
   *     or the {@link #timeout} passes
   */
  public DeleteReport delete(Collection<KubeObject> objects) {
    return new Uninstall(settings).of(List.copyOf(objects));
  }

  /**
   * Uninstalls the members of the {@linkplain #prune prune set} as {@link #delete} does, without
   * the manifests. Members that are parents of other sets are skipped. The set's own parent is
   * deleted after the members, unless one of them stays.
   *
   * <pre>{@code
   * DeleteReport report = kube.applier().prune("shop", "storefront").deleteSet();
   * }</pre>
   *
   * <p>Costs about as much as {@link #delete}, with a list for each kind and namespace of the set
   * instead of the gets, and the requests that lock and delete the parent.
   *
   * @return what happened to each member and to the parent; no deletions if the set does not exist
   * @throws IllegalStateException if {@link #prune} was not called
   * @throws DeleteException with the report, if an object cannot be deleted or the {@link #timeout}
   *     passes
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
   * Watches the members of the {@linkplain #prune prune set}, also in kinds and namespaces that the
   * set gains later.
   *
   * <p>Costs a list and a watch stream for the parent, and for each kind and namespace of the set.
   * Reads discovery and the parent at the start, and again at intervals of up to 10 seconds.
   *
   * @return a watch that begins with the existing members. The caller must close it.
   * @throws IllegalStateException if {@link #prune} was not called
   * @throws KubeException if discovery or the parent cannot be read at the start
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
          "a component takes only an applier's rules for objects; it cannot use dryRun, prune, awaitReady, followAnnotations, rollbackOnFailure or asReviewed");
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
      throw new InvalidInputException(
          "asReviewed works only for a single apply, and not for a plan");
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
