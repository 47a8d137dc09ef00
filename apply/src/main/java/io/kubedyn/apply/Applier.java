package io.kubedyn.apply;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.apply.internal.applyset.SetScope;
import io.kubedyn.apply.internal.input.Preflight;
import io.kubedyn.apply.internal.input.RuleCheck;
import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.run.ApplyGroup;
import io.kubedyn.apply.internal.run.DriftCheck;
import io.kubedyn.apply.internal.run.DryRunState;
import io.kubedyn.apply.internal.run.PruneLimits;
import io.kubedyn.apply.internal.run.Review;
import io.kubedyn.apply.internal.run.RunSettings;
import io.kubedyn.apply.internal.run.Uninstall;
import io.kubedyn.apply.internal.run.WaitRules;
import io.kubedyn.apply.internal.write.Membership;
import io.kubedyn.apply.internal.write.ObjectApplier;
import io.kubedyn.apply.internal.write.Precondition;
import io.kubedyn.apply.internal.write.WriteContext;
import io.kubedyn.apply.internal.write.WriteRules;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.Handle;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.FieldValidation;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.fields.FieldPattern;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.sweep.Watch;
import io.kubedyn.wait.Explainer;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitTimeoutException;
import io.kubedyn.wait.Waiter;
import io.kubedyn.wait.readiness.Readiness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Applies a set of objects by server-side apply. Give the objects in any order: the applier sorts
 * them into stages, so that a CRD, for example, is applied before its custom resources.
 *
 * <pre>{@code
 * ApplyReport report = kube.applier().fieldManager("shop").apply(Manifests.read(Path.of("deploy")));
 * }</pre>
 *
 * <p>Each configuration method returns a new {@code Applier}; this one is not changed. An option
 * that cannot take effect in a call, such as {@link #pruneAtMost} in {@link #deleteSet}, makes that
 * call throw {@link InvalidInputException} before its first request.
 */
public final class Applier implements Handle {
  final Options options;

  Applier(Options options) {
    this.options = options;
  }

  /** Returns an applier for a cluster, with the default settings. */
  public static Applier on(Cluster cluster) {
    return new Applier(new Options(cluster));
  }

  /**
   * Sets the field manager, which the server records as the owner of the applied fields. An apply
   * removes the fields that its manager applied before and no longer sends.
   *
   * @param name the manager's name; {@code kubedyn} by default
   */
  @CheckReturnValue
  public Applier fieldManager(String name) {
    return with(Option.FIELD_MANAGER, s -> s.fieldManager = Names.checkFieldManager(name));
  }

  /** Takes over the fields that other managers own with other values, instead of failing. */
  @CheckReturnValue
  public Applier force() {
    return with(Option.FORCE);
  }

  /**
   * Sets the namespace for namespaced objects that name none. By default it is the connection's.
   */
  @CheckReturnValue
  public Applier defaultNamespace(String namespace) {
    return with(
        Option.DEFAULT_NAMESPACE,
        s -> s.namespace = Names.checkPathSegment("namespace", namespace));
  }

  /**
   * Adds these labels to every object, replacing its own labels with the same keys. Templates and
   * selectors are not changed.
   */
  @CheckReturnValue
  public Applier commonLabels(Map<String, String> labels) {
    labels.forEach(
        (key, value) -> {
          Names.checkLabelKey(key);
          Names.checkLabelValue(key, value);
        });
    Map<String, String> all = new TreeMap<>(options.labels);
    all.putAll(labels);
    return with(Option.COMMON_LABELS, s -> s.labels = all);
  }

  /**
   * Makes every write a dry run: the server checks it and stores nothing. The report then holds a
   * {@linkplain ApplyReport#diff() diff}.
   */
  @CheckReturnValue
  public Applier dryRun() {
    return with(Option.DRY_RUN);
  }

  /**
   * Turns on pruning. After a successful apply, and after any wait, deletes the objects that
   * earlier applies of this set contained and this one does not. The set is recorded in a
   * ConfigMap, called its parent.
   *
   * @param namespace the namespace of the parent ConfigMap
   * @param name the name of the parent ConfigMap
   */
  @CheckReturnValue
  public Applier prune(String namespace, String name) {
    return with(Option.PRUNE, s -> s.set = new ApplySet(namespace, name));
  }

  /**
   * Sets what happens to objects that have other field managers; {@link OwnershipPolicy#share()} by
   * default.
   */
  @CheckReturnValue
  public Applier ownership(OwnershipPolicy policy) {
    return with(Option.OWNERSHIP, s -> s.ownership = requireNonNull(policy, "policy").ownership);
  }

  /**
   * Sends a field only when the object is created, and never changes or resets it afterwards, as
   * for an image that another tool updates. The replicas under an autoscaler need no rule.
   *
   * @param objects the objects that the rule applies to
   * @param fieldPath a {@link io.kubedyn.core.FieldPath}, in which {@code [*]} stands for every
   *     element of a list. A new element is sent whole.
   * @throws InvalidInputException if the path can never take effect
   */
  @CheckReturnValue
  public Applier leaveToOthers(ObjectMatcher objects, String fieldPath) {
    return naming(objects)
        .with(
            Option.LEAVE_TO_OTHERS,
            s ->
                s.leftFields =
                    Settings.plus(
                        s.leftFields, Map.entry(objects.match, FieldPattern.parse(fieldPath))));
  }

  /**
   * Creates the matching objects, but never changes them. If a live object differs in a field that
   * the input sets, that object fails, and the error names the field.
   */
  @CheckReturnValue
  public Applier createOnly(ObjectMatcher objects) {
    return createOnly(objects, "give it a new name, or delete the live one");
  }

  /**
   * Like {@link #createOnly(ObjectMatcher)}, with your own advice in the error.
   *
   * @param objects the objects that the rule applies to
   * @param advice the end of the error message, which tells the user what to do
   */
  @CheckReturnValue
  public Applier createOnly(ObjectMatcher objects, String advice) {
    return naming(objects)
        .with(
            Option.CREATE_ONLY,
            s -> s.createOnly = Settings.plus(s.createOnly, Map.entry(objects.match, advice)));
  }

  /**
   * Creates these objects if they are absent, and otherwise leaves them as they are, except that a
   * Secret gets the keys that it lacks. This is for content that is new in each rendering, such as
   * a chart's generated password.
   */
  @CheckReturnValue
  public Applier createIfAbsent(ObjectMatcher objects) {
    return naming(objects)
        .with(
            Option.CREATE_IF_ABSENT,
            s -> s.createdIfAbsent = Settings.plus(s.createdIfAbsent, objects.match));
  }

  /**
   * Deletes and creates these objects when an immutable field is to change, once a dry run has
   * validated the replacement. A running Job, and an object of a {@linkplain #protect protected
   * kind}, must be matched by {@linkplain ObjectMatcher#kind kind} or {@linkplain
   * ObjectMatcher#object name}. An object fails instead if it has a {@linkplain #allowDataLoss()
   * keep mark}, or if deleting it would also delete a protected object.
   */
  @CheckReturnValue
  public Applier recreateIfImmutable(ObjectMatcher objects) {
    return naming(objects)
        .with(
            Option.RECREATE_IF_IMMUTABLE,
            s -> s.recreated = Settings.plus(s.recreated, objects.match));
  }

  /**
   * Adds a function that may change each object before it is sent.
   *
   * @param amender runs after the functions that were added earlier
   */
  @CheckReturnValue
  public Applier amending(Amender amender) {
    return with(Option.AMENDING, s -> s.amenders = Settings.plus(s.amenders, amender::amend));
  }

  /**
   * Protects a kind in the same way as PersistentVolumeClaims: without {@link #allowDataLoss()},
   * neither its objects nor their owners are deleted. A kind that neither the server nor the input
   * has is refused.
   *
   * @param groupKind the kind and its group, such as {@code Cluster.postgresql.cnpg.io}
   */
  @CheckReturnValue
  public Applier protect(String groupKind) {
    return with(
        Option.PROTECT,
        s -> s.protectedKinds = Settings.plus(s.protectedKinds, KindName.of(groupKind)));
  }

  /**
   * Limits pruning. A prune that would delete too many objects fails, and deletes nothing.
   *
   * @param share the largest fraction that may be deleted, from 0 to 1, of the members that the set
   *     had before the call
   * @throws IllegalArgumentException if the share is outside that range
   */
  @CheckReturnValue
  public Applier pruneAtMost(double share) {
    if (!(share >= 0 && share <= 1)) {
      throw new IllegalArgumentException("share must be from 0 to 1, but is " + share);
    }
    return with(Option.PRUNE_AT_MOST, s -> s.largestPrunedShare = share);
  }

  /**
   * Refuses the members of other sets and of Helm releases even under {@link
   * OwnershipPolicy#adopt()}. Without that policy they are refused anyway.
   */
  @CheckReturnValue
  public Applier refuseMembersOfOtherSets() {
    return with(Option.REFUSE_MEMBERS_OF_OTHER_SETS);
  }

  /**
   * Allows deleting Namespaces, CRDs, PersistentVolumeClaims, PersistentVolumes and the other
   * {@linkplain #protect protected kinds}. Otherwise they are skipped and reported. It also allows
   * a change to a CRD that erases fields of its objects, and a deletion whose dependents the caller
   * may not list.
   *
   * <p>An object with a keep mark is still not deleted. A keep mark is an annotation such as {@code
   * kubedyn.io/prune: disabled} or {@code helm.sh/resource-policy: keep}.
   */
  @CheckReturnValue
  public Applier allowDataLoss() {
    return with(Option.ALLOW_DATA_LOSS);
  }

  /**
   * Returns this applier. Helm hooks, Argo CD hooks and sync waves, and {@code depends-on} are
   * always followed.
   */
  @CheckReturnValue
  public Applier followAnnotations() {
    return this;
  }

  /**
   * Skips the input's hooks, in an apply and in a {@link #delete}. Waves and dependencies are still
   * followed.
   */
  @CheckReturnValue
  public Applier withoutHooks() {
    return with(Option.WITHOUT_HOOKS, s -> s.order = Preflight.Order.WITHOUT_HOOKS);
  }

  /**
   * Gives the {@linkplain #onProgress listener} each line that a hook's pod logs, and adds the last
   * lines of a failed hook to the error. A log can contain secrets.
   */
  @CheckReturnValue
  public Applier followHookLogs() {
    return with(Option.FOLLOW_HOOK_LOGS, s -> s.hookLogs = WaitRules.HookLogs.ALWAYS);
  }

  /**
   * Undoes an apply if it fails or its wait fails: restores the fields that it changed, deletes
   * what it created, and with {@link #awaitReady} waits again. The call still throws the first
   * failure, whose report has the {@linkplain ApplyReport#rollback() rollback}. An interrupted call
   * is not undone.
   *
   * <p>With a {@linkplain #prune prune set}, each object's former state is kept in a Secret until
   * the apply has ended. So if the process dies, the next apply that fails still goes back to that
   * state.
   */
  @CheckReturnValue
  public Applier rollbackOnFailure() {
    return with(Option.ROLLBACK_ON_FAILURE);
  }

  /**
   * As {@link #rollbackOnFailure()}, but also undoes an apply whose thread is interrupted. The call
   * then returns only after the rollback, or at a second interrupt.
   */
  @CheckReturnValue
  public Applier rollbackOnInterrupt() {
    return with(Option.ROLLBACK_ON_INTERRUPT);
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
  @CheckReturnValue
  public Applier asReviewed(ApplyReport dryRun) {
    if (!dryRun.isDryRun()
        || dryRun.failure().isPresent()
        || !dryRun.changes(Action.FAILED).isEmpty()) {
      throw new InvalidInputException(
          "the reviewed report is not that of a successful dry run; make one, and review it");
    }
    return with(Option.AS_REVIEWED, s -> s.reviewed = dryRun);
  }

  /**
   * Lets a {@linkplain #asReviewed review} cover the values of Secrets. The report of a dry run
   * then holds an HMAC of them under this key. Without a key, {@code asReviewed} refuses to change
   * a Secret's values.
   *
   * @param key a secret of your own, of at least 16 characters; the same for the dry run and the
   *     apply
   */
  @CheckReturnValue
  public Applier reviewKey(String key) {
    if (key.length() < 16) {
      throw new InvalidInputException(
          "the review key must have at least 16 characters, so that it cannot be guessed");
    }
    return with(Option.REVIEW_KEY, s -> s.reviewKey = key);
  }

  /** Continues after an object fails, and throws only at the end. */
  @CheckReturnValue
  public Applier continueOnError() {
    return with(Option.CONTINUE_ON_ERROR);
  }

  /**
   * Sends every object, even one that already matches the input, so that admission control sees it
   * again.
   */
  @CheckReturnValue
  public Applier alwaysSend() {
    return with(Option.ALWAYS_SEND);
  }

  /** Sets what the server does about unknown fields; it refuses them by default. */
  @CheckReturnValue
  public Applier fieldValidation(FieldValidation validation) {
    return with(
        Option.FIELD_VALIDATION, s -> s.validation = requireNonNull(validation, "validation"));
  }

  /** Sets the time limit for applying or deleting the whole set; ten minutes by default. */
  @CheckReturnValue
  public Applier timeout(Duration timeout) {
    return with(Option.TIMEOUT, s -> s.timeout = Durations.positive("timeout", timeout));
  }

  /**
   * Sets how long to wait for a temporary problem to end, such as an unreachable webhook or an
   * object that is still being deleted.
   *
   * @param patience 30 seconds by default; zero means not to wait
   */
  @CheckReturnValue
  public Applier patience(Duration patience) {
    return with(Option.PATIENCE, s -> s.patience = Durations.notNegative("patience", patience));
  }

  /**
   * After applying, waits for every object to be ready. If one fails or time runs out, the cause of
   * the {@link ApplyException} is a {@link WaitFailedException} or {@link WaitTimeoutException}
   * that says why.
   *
   * @param timeout the time limit for the wait; zero checks once
   */
  @CheckReturnValue
  public Applier awaitReady(Duration timeout) {
    return with(
        Option.AWAIT_READY, s -> s.readyTimeout = Durations.notNegative("timeout", timeout));
  }

  /**
   * Sets the rules that decide whether an object is ready; {@link Readiness#standard()} by default.
   */
  @CheckReturnValue
  public Applier readiness(Readiness readiness) {
    return with(Option.READINESS, s -> s.readiness = requireNonNull(readiness, "readiness"));
  }

  /**
   * Adds to the explanations of a failed wait, as {@link Waiter#explaining} does.
   *
   * @param groupKind the kind to explain, such as {@code Deployment.apps}
   * @param explainer says why an object of that kind is not ready
   */
  @CheckReturnValue
  public Applier explaining(String groupKind, Explainer explainer) {
    var unused = KindName.of(groupKind); // Refused now, and not after the apply.
    return with(
        Option.EXPLAINING,
        s ->
            s.waiterSettings =
                Settings.plus(s.waiterSettings, waiter -> waiter.explaining(groupKind, explainer)));
  }

  /**
   * Changes any other setting of the waits.
   *
   * @param settings returns the changed waiter, as in {@code w ->
   *     w.failingFast(grace).showingLogs(20)}
   */
  @CheckReturnValue
  public Applier waiting(UnaryOperator<Waiter> settings) {
    return with(Option.WAITING, s -> s.waiterSettings = Settings.plus(s.waiterSettings, settings));
  }

  /**
   * Reports each step to a listener. The work waits for the listener, and fails if it has not
   * returned by the deadline.
   *
   * @param listener is called on a separate thread, one call at a time. If it throws a
   *     RuntimeException, that is logged; any other Throwable fails the call.
   */
  @CheckReturnValue
  public Applier onProgress(Consumer<ApplyEvent> listener) {
    requireNonNull(listener, "listener");
    return with(
        Option.ON_PROGRESS, s -> s.listener = event -> listener.accept(new ApplyEvent(event)));
  }

  /**
   * Adds rules for kinds that an integration knows, such as {@link #createOnly} or {@link
   * #explaining}. Unlike the options that you set directly, they are not refused by a call that has
   * no use for them, or where their kind is not served.
   *
   * @param rules returns the changed applier. Any option for a whole call counts as set directly.
   */
  @CheckReturnValue
  public Applier preset(UnaryOperator<Applier> rules) {
    return new Applier(
        rules
            .apply(this)
            .options
            .with(
                s -> {
                  s.named = options.named;
                  s.given =
                      s.given.stream()
                          .filter(option -> options.has(option) || !option.isForKinds())
                          .collect(Collectors.toUnmodifiableSet());
                }));
  }

  /**
   * Checks the whole input, then applies it in stages. The objects of one stage are applied
   * concurrently. Then waits and prunes, if that is configured.
   *
   * <p>Costs one list for each kind and namespace, or one get for each object where there are only
   * a few, and one patch for each object that is not known to match the input. Waiting and pruning
   * add their own requests.
   *
   * <p>Objects are cleaned up, so that you can apply what you exported from a cluster:
   *
   * <ul>
   *   <li>{@code resourceVersion}, {@code uid}, {@code managedFields}, {@code creationTimestamp},
   *       {@code generation}, {@code selfLink} and the deletion marks are dropped, as are empty
   *       labels and annotations, and a cluster-scoped object's namespace.
   *   <li>So are a Deployment's revision annotation, a Job's generated selector, and the null
   *       {@code creationTimestamp} of a workload's templates.
   *   <li>A Secret's {@code stringData} is sent as {@code data}, so a key dropped from it leaves
   *       the Secret.
   *   <li>An aggregated ClusterRole's empty {@code rules} are dropped, because a controller fills
   *       them.
   * </ul>
   *
   * @param objects the desired objects, in any order
   * @return what happened to each object
   * @throws ApplyException with the report, if an object was not applied, the wait or the prune
   *     failed, or the input is empty while pruning is on. An error in the input is found before
   *     anything is written. Apply again to finish the work.
   * @throws IllegalStateException if {@link #pruneAtMost} sets a limit without {@link #prune}
   */
  public ApplyReport apply(Collection<KubeObject> objects) {
    checkForApply();
    List<KubeObject> input = options.cluster.mapped(objects);
    RunSettings settings = options.settings();
    return ApplyReport.ofCall(
        options.cluster,
        settings.dryRun(),
        "apply",
        subject(input),
        journal -> {
          if (input.isEmpty() && options.set != null) {
            throw new InvalidInputException(
                "refusing to prune all of " + options.set + ": the input is empty");
          }
          if (options.reviewed == null) {
            applyAndPrune(settings, input, Optional.empty(), journal);
            return;
          }
          Review review =
              new Review(
                  settings,
                  options.reviewed.changes().stream().map(change -> change.entry).toList());
          review.repeatDryRun(
              journal,
              (preview, checked) -> applyAndPrune(preview, input, Optional.empty(), checked));
          if (!settings.dryRun()) {
            applyAndPrune(settings, input, Optional.of(review), journal);
          }
        });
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
    Option.Call.DRIFT.check(options.given);
    // Unless the user asks for patience, an object that cannot be checked now is reported at once.
    RunSettings settings =
        (options.has(Option.PATIENCE) ? this : patience(Duration.ZERO)).force().options.settings();
    List<Drift> found = new ArrayList<>();
    var unused =
        ApplyReport.ofCall(
            options.cluster,
            true,
            "apply",
            subject(objects),
            journal ->
                DriftCheck.run(
                        settings,
                        options.inventory(true, ""),
                        options.cluster.mapped(objects),
                        journal)
                    .forEach(finding -> found.add(new Drift(finding))));
    return List.copyOf(found);
  }

  /**
   * Uninstalls the given objects, in about the reverse order of an apply. Waits for each stage and
   * its dependents to be gone before it starts the next, so custom resources are deleted while
   * their operator and CRD still exist. It runs their delete hooks. With a {@linkplain #prune prune
   * set}, it deletes all the set's members and no other object, and then the set's parent. After a
   * failure, call it again: it runs the hooks that are still due. {@linkplain #allowDataLoss()
   * Protected objects} are skipped.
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
    (options.order == Preflight.Order.FOLLOWED ? Option.Call.DELETE_WITH_HOOKS : Option.Call.DELETE)
        .check(options.given);
    List<KubeObject> input = options.cluster.mapped(objects);
    return uninstall(options.inventoryToDelete(), subject(input), uninstall -> uninstall.of(input));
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
   * @return what happened to each member and to the parent
   * @throws IllegalStateException if {@link #prune} was not called
   * @throws DeleteException with the report, if the set does not exist, an object cannot be deleted
   *     or the {@link #timeout} passes
   */
  public DeleteReport deleteSet() {
    String subject = requireSet().toString();
    Option.Call.DELETE_SET.check(options.given);
    return uninstall(options.inventoryToDelete(), subject, Uninstall::ofInventory);
  }

  /**
   * For a handle, whose object is applied whatever its annotations say.
   *
   * @hidden
   */
  @Internal
  public Applier ignoringAnnotations() {
    return new Applier(options.with(s -> s.order = Preflight.Order.NOT_READ));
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
    return Watch.ofAll(new SetScope(options.cluster, requireSet()));
  }

  /**
   * Applies one object over a state that the caller has read and judged.
   *
   * @param isOwned whether the caller has also judged that the object is its own to write
   * @throws ConflictException if that is no longer its state
   * @hidden
   */
  @Internal
  public Change applyOver(KubeObject object, Optional<KubeObject> live, boolean isOwned) {
    WriteContext context = WriteContext.alone(options.cluster, false);
    WriteRules rules = options.writeRules();
    new RuleCheck(options.cluster, rules, new RuleCheck.Others(List.of(), true))
        .run(List.of(object));
    Membership membership = new Membership(context, rules);
    return new Change(
        new ObjectApplier(
                context,
                rules,
                isOwned ? membership.withoutHolders() : membership,
                Precondition.NONE)
            .applyOver(Desired.of(object, options.labels), live));
  }

  /**
   * Refuses the options that a component's applier cannot honour.
   *
   * @hidden
   */
  @Internal
  public void checkForComponent() {
    Option.Call.COMPONENT.check(options.given);
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public Cluster cluster() {
    return options.cluster;
  }

  /**
   * A waiter with this applier's explainers.
   *
   * @hidden
   */
  @Internal
  public Waiter waiter() {
    return options.waiter();
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public boolean isDryRun() {
    return options.has(Option.DRY_RUN);
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public boolean prunes() {
    return options.set != null;
  }

  /**
   * Puts filters in front of the listeners that are set now, the applier's own and its waiter's.
   *
   * @hidden
   */
  @Internal
  public Applier filteringProgress(UnaryOperator<ApplyEvent> events, UnaryOperator<Waiter> waits) {
    return new Applier(
        options.with(
            s -> {
              var listener = s.listener;
              if (listener != null) {
                s.listener = event -> listener.accept(events.apply(new ApplyEvent(event)).event);
              }
              s.waiterSettings = Settings.plus(s.waiterSettings, waits);
            }));
  }

  void checkForApply() {
    if (options.set == null && options.inventories == null && options.largestPrunedShare < 1) {
      throw new IllegalStateException(
          "pruneAtMost needs a set; name it with prune(namespace, name)");
    }
  }

  private void applyAndPrune(
      RunSettings settings, List<KubeObject> input, Optional<Review> review, Journal journal) {
    try (ApplyGroup group =
        new ApplyGroup(
            options.inventory(
                settings.dryRun(), options.set == null ? "" : UUID.randomUUID().toString()),
            options.dryRunState == null ? new DryRunState() : options.dryRunState)) {
      group.apply(settings, review.isPresent() ? review.get() : Precondition.NONE, input, journal);
      if (group.isDueToPrune(List.of(group))) {
        var unused =
            options
                .cluster
                .connection()
                .operations()
                .run(
                    "prune",
                    group.toString(),
                    () -> {
                      group.prune(
                          settings,
                          new PruneLimits(options.largestPrunedShare, review),
                          List.of(group),
                          journal);
                      return journal;
                    });
      }
    }
  }

  private DeleteReport uninstall(Inventory inventory, String subject, Consumer<Uninstall> work) {
    try (inventory) {
      DeleteRun deletes =
          new DeleteRun(options.cluster, DeleteOptions.defaults(), new Journal(isDryRun()));
      return DeleteReport.ofCall(
          deletes,
          subject,
          options.timeout,
          () -> work.accept(new Uninstall(options.settings(), inventory, deletes)));
    }
  }

  private ApplySet requireSet() {
    if (options.set == null) {
      throw new IllegalStateException("name the set with prune(namespace, name)");
    }
    return options.set;
  }

  private Applier naming(ObjectMatcher objects) {
    return new Applier(options.with(s -> s.named = Settings.plus(s.named, objects.match)));
  }

  private Applier with(Option option) {
    return with(option, s -> {});
  }

  private Applier with(Option option, Consumer<Options> change) {
    return new Applier(
        options.with(
            change.andThen(
                s ->
                    s.given =
                        Stream.concat(s.given.stream(), Stream.of(option))
                            .collect(Collectors.toUnmodifiableSet()))));
  }

  /** How messages and listeners name a call's input. */
  static String subject(Collection<?> objects) {
    return objects.size() + (objects.size() == 1 ? " object" : " objects");
  }
}
