package io.kubedyn.wait.readiness;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.status.JobOutcome;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.annotation.Nullable;

/**
 * An immutable set of rules that tell whether an object is ready. They send no requests, and the
 * built-in ones never throw, however odd the status.
 *
 * <pre>{@code
 * Readiness readiness = Readiness.standard()
 *     .with("Backup.example.com", backup -> backup.string("status.url").isPresent()
 *         ? Assessment.current("uploaded")
 *         : Assessment.inProgress("not uploaded yet"));
 * Assessment assessment = readiness.assess(object);
 * }</pre>
 */
public final class Readiness {

  /** Judges the objects of one kind. */
  @FunctionalInterface
  public interface Rule {
    /** Must be quick and thread-safe. What it throws reaches the caller. */
    Assessment assess(KubeObject object);
  }

  private static final class Fields extends Settings<Fields> {
    boolean kstatus;
    boolean strict;
    boolean awaitsLoadBalancers;
    List<Map.Entry<Predicate<GroupVersionKind>, Rule>> ownRules = List.of();
    List<KindName> needStatus = List.of();
    Map<GroupVersionKind, StatusContract> contracts = Map.of();
    Catalogue catalogue = new Catalogue();
    Clock clock = Clock.systemUTC();
  }

  private static final String WAIT = "kubedyn.io/wait";

  private final Fields fields;

  private Readiness(Fields fields) {
    this.fields = fields;
  }

  /**
   * What a person means by ready: a Job has completed, a failed Pod is Failed, and a custom
   * resource is read by the catalogue of kinds, or else by the conventions that controllers use.
   *
   * <p><b>What a CRD says.</b>
   *
   * <table>
   * <caption>In the crd and meaning</caption>
   * <tr><th>in the CRD</th><th>meaning</th></tr>
   * <tr><td>a printer column for {@code Ready}, {@code Available}, {@code Healthy} or {@code Succeeded}</td><td>the first of these must be true</td></tr>
   * <tr><td>else columns for good conditions, such as {@code Installed}</td><td>all must be true. {@code Denied}, {@code Paused} and {@code Active} decide nothing</td></tr>
   * <tr><td>a column titled {@code Ready}, {@code Available} or {@code Healthy} for a condition of another name</td><td>it must be true too, unless the condition {@code Ready} is printed</td></tr>
   * <tr><td>else columns for a phase, state, health or ready flag</td><td>each health and ready flag must be written, or else one phase. They are read as the phase</td></tr>
   * <tr><td>else a column for a ready count</td><td>it must reach the total in the spec, such as {@code replicas}, or else the one beside it. Absent is zero, and zero is not ready unless the spec asks for none</td></tr>
   * <tr><td>a column for a bad flag, such as {@code unavailable} or {@code degraded}</td><td>it must not be true</td></tr>
   * <tr><td>a column for something else, such as {@code lastBackupStatus} or {@code pauseStatus}</td><td>it is not read as the phase. Where a condition decides, neither is one for a part, such as {@code backupStatus}</td></tr>
   * <tr><td>an enum for a phase</td><td>an unknown value is InProgress if there is a good one. So is an early one, such as {@code Created}, {@code Scheduled} or {@code Accepted}, if there is a better one, and {@code Running}, if there is {@code Succeeded} or {@code Completed}</td></tr>
   * <tr><td>a completion time in the status</td><td>it is a task, so {@code Running} is InProgress</td></tr>
   * <tr><td>a ready count in a column, a scale subresource, a default for {@code observedGeneration}, a phase in the schema, or conditions beside {@code observedGeneration} or an assigned value such as an ID</td><td>a status is due. Defaults do not count as one. The schema counts only with a status subresource or a column</td></tr>
   * <tr><td>none of these, in any version</td><td>the kind is only configuration, and is never waited for</td></tr>
   * </table>
   *
   * <p>"A status is due" means that a controller is expected to write one. Until it does, the
   * object is InProgress, and the reason says what is missing. Nothing is due while {@code
   * spec.suspend}, {@code spec.suspended} or {@code spec.paused} is true.
   *
   * <p>A schema with only {@code conditions} and {@code observedGeneration} does not show whether a
   * controller will write them, so a status is taken to be due. Istio's kinds have both and never
   * get one. They are told apart only by a status field whose name begins with {@code validation}.
   * A configuration kind with both and no such field never becomes ready; give it a rule. A schema
   * with {@code conditions} alone counts as configuration.
   *
   * <p><b>What a status says.</b>
   *
   * <p>Phases, reasons and condition types are split into words, and a vocabulary sorts those into
   * good ({@code Synced}), busy ({@code Upgrading}), unwell ({@code Degraded}) and failed ({@code
   * Invalid}). A failed word decides, or else the last known one; {@code not}, {@code no} and
   * {@code un-} reverse a word's meaning. The phase is {@code status.phase}, {@code state} or
   * {@code status}, also inside a field such as {@code jobState}. A part is a map in the status, or
   * in a list there. The first row that applies decides.
   *
   * <table>
   * <caption>Evidence and state</caption>
   * <tr><th>Evidence</th><th>State</th></tr>
   * <tr><td>{@code Ready}, or every condition that names a generation, is of an earlier one; other such conditions are ignored</td><td>InProgress</td></tr>
   * <tr><td>without a good phase or a true {@code Ready}, {@code Available} or {@code Healthy}: a failed phase, a true condition of a failed type (but not of a step that is retried, such as {@code FailedScale}), {@code Succeeded=False} or {@code Complete=True} with a failed reason, or {@code ProgressDeadlineExceeded}</td><td>Failed</td></tr>
   * <tr><td>{@code Ready}, {@code Available}, {@code Healthy} or {@code Synced} is not true</td><td>InProgress</td></tr>
   * <tr><td>a busy, unwell or failed condition is true, except {@code Progressing} with a good reason</td><td>InProgress</td></tr>
   * <tr><td>the phase is busy, unwell, {@code New}, or an unknown word in -ing</td><td>InProgress</td></tr>
   * <tr><td>{@code Ready}, {@code Succeeded}, {@code Complete} or {@code Completed} is true</td><td>Current</td></tr>
   * <tr><td>a good condition is not true, or a neutral one has a failed reason, unless the reason says that it is disabled</td><td>InProgress</td></tr>
   * <tr><td>{@code ready: false}, {@code ready: 1/3}, a bad {@code health} or {@code …Status}, too few ready, available or updated replicas, or fewer than an {@code expected…} count</td><td>InProgress</td></tr>
   * <tr><td>without a good phase: such a condition or field in a part, or an error message</td><td>InProgress</td></tr>
   * <tr><td>an empty list of conditions, and no good phase or condition; not {@code status.conditions} of a configuration kind</td><td>InProgress</td></tr>
   * <tr><td>a good phase, condition, flag or count</td><td>Current</td></tr>
   * <tr><td>anything else</td><td>Current, unverified</td></tr>
   * </table>
   *
   * <p>{@code Ready=False} is never Failed by itself, since controllers retry. A task whose only
   * sign is {@code phase: Running} reads as Current, unless its CRD has an enum or a completion
   * time; give such a kind an entry.
   */
  public static Readiness standard() {
    return new Readiness(new Fields());
  }

  /**
   * As {@link #standard()}, but an {@linkplain Assessment#isUnverified() unverified} object is
   * InProgress, unless its CRD shows that it is only configuration.
   */
  public static Readiness strict() {
    return standard().with(f -> f.strict = true);
  }

  /**
   * The rules of kstatus, to agree with Flux. A running Job and a failed Pod are both Current.
   *
   * <p>It differs from the standard rules in these kinds.
   *
   * <table>
   * <caption>Kind and difference</caption>
   * <tr><th>kind</th><th>difference</th></tr>
   * <tr><td>Deployment</td><td>a paused one stays InProgress; no new deadline</td></tr>
   * <tr><td>StatefulSet, DaemonSet</td><td>{@code OnDelete} is Current at once for a StatefulSet, and ignored for a DaemonSet</td></tr>
   * <tr><td>ReplicaSet, ReplicationController</td><td>no rule for the latter</td></tr>
   * <tr><td>Pod</td><td>phase Failed is Current; init containers are ignored</td></tr>
   * <tr><td>Job</td><td>Current once started or suspended</td></tr>
   * <tr><td>PersistentVolumeClaim</td><td>never Failed</td></tr>
   * <tr><td>PersistentVolume</td><td>Current</td></tr>
   * <tr><td>Namespace</td><td>Current</td></tr>
   * <tr><td>Service</td><td>a cluster IP is enough</td></tr>
   * <tr><td>CustomResourceDefinition</td><td>the same</td></tr>
   * <tr><td>APIService</td><td>Current</td></tr>
   * <tr><td>HorizontalPodAutoscaler</td><td>Current</td></tr>
   * <tr><td>StorageVersionMigration</td><td>Current</td></tr>
   * <tr><td>others</td><td>the same, for custom resources too</td></tr>
   * </table>
   */
  public static Readiness kstatus() {
    return standard().with(f -> f.kstatus = true);
  }

  /**
   * A variant in which a rule replaces any other for a kind. The rule is not asked about an object
   * that is being deleted (Terminating) or whose {@code observedGeneration} is stale (InProgress).
   *
   * @param groupKind such as {@code Deployment.apps}. Without a group it means the built-in kind of
   *     that name, or else that kind in any group.
   * @param rule assesses the objects of that kind
   * @throws InvalidInputException if it has another form, such as {@code deployments.apps}
   */
  @CheckReturnValue
  public Readiness with(String groupKind, Rule rule) {
    return with(KindName.of(groupKind)::matches, rule);
  }

  /**
   * A variant with a rule for several kinds.
   *
   * @hidden
   */
  @Internal
  public Readiness with(Predicate<GroupVersionKind> kinds, Rule rule) {
    requireNonNull(rule, "rule");
    return with(f -> f.ownRules = Settings.plus(f.ownRules, Map.entry(kinds, rule)));
  }

  /**
   * A variant with entries of your own in the catalogue of kinds. They go before those that kubedyn
   * ships, and after the rules given to {@link #with(String, Rule)}.
   *
   * @param file a YAML file with one document for each API group, in the format that the manual
   *     describes
   * @throws InvalidInputException if the file cannot be read, or is malformed
   */
  @CheckReturnValue
  public Readiness withCatalogue(Path file) {
    Catalogue more = fields.catalogue.with(file);
    return with(f -> f.catalogue = more);
  }

  /**
   * A variant that reads from these CRDs whether a status is expected, and which condition or field
   * decides. Waits, applies, plans and the reconciler supply CRDs automatically.
   *
   * @param objects any objects; all but the CRDs are ignored
   */
  @CheckReturnValue
  public Readiness withCrds(Collection<KubeObject> objects) {
    Map<GroupVersionKind, StatusContract> all = new HashMap<>(fields.contracts);
    objects.forEach(object -> all.putAll(StatusContract.of(object)));
    return with(f -> f.contracts = Map.copyOf(all));
  }

  /**
   * A variant in which an object of a kind is InProgress while its status is missing or empty.
   *
   * @param groupKind the kind and its group, such as {@code Backup.example.com}
   * @throws InvalidInputException as {@link #with(String, Rule)} does
   */
  @CheckReturnValue
  public Readiness requiringStatus(String groupKind) {
    return with(f -> f.needStatus = Settings.plus(f.needStatus, KindName.of(groupKind)));
  }

  /**
   * A variant in which an Ingress must have an address. Under {@link #kstatus()}, so must a Service
   * of type LoadBalancer.
   */
  @CheckReturnValue
  public Readiness awaitingLoadBalancers() {
    return with(f -> f.awaitsLoadBalancers = true);
  }

  /** A variant with another clock, for the rules that allow an object some time. */
  @CheckReturnValue
  public Readiness withClock(Clock clock) {
    return with(f -> f.clock = requireNonNull(clock, "clock"));
  }

  /** The object's state now. Time alone can turn InProgress into Failed. */
  public Assessment assess(KubeObject object) {
    return assess(object, null);
  }

  /**
   * As {@link #assess(KubeObject)}, with what a CRD says unless that was given before.
   *
   * @hidden
   */
  @Internal
  public Assessment assess(KubeObject object, @Nullable StatusContract supplied) {
    GroupVersionKind gvk = object.gvk();
    String rules = fields.kstatus ? "kstatus" : "standard rules";
    if (isStandardFor(gvk) && "false".equals(object.annotations().get(WAIT))) {
      return Assessment.unverified("its annotation " + WAIT + " says not to wait for it")
          .by(rules, false);
    }
    Observed observed = Observed.of(object, fields.clock.instant());
    Optional<Assessment> early = beforeAnyRule(observed);
    if (early.isPresent()) {
      return early.get().by(rules, false);
    }
    Rule own = ownRule(gvk).orElse(null);
    if (own != null) {
      return requireNonNull(
              own.assess(object), () -> "the rule for " + gvk.groupKind() + " returned null")
          .by("own rule", false);
    }
    StatusContract contract = fields.contracts.getOrDefault(gvk, supplied);
    Assessment general =
        fields.kstatus ? KstatusRules.assess(observed) : StandardRules.assess(observed, contract);
    boolean isConfiguration = contract != null && contract.isOnlyConfiguration();
    Assessment assessment =
        fields
            .catalogue
            .entryFor(gvk, !fields.kstatus)
            .flatMap(entry -> entry.assess(observed, general))
            .orElseGet(
                () ->
                    general.by(
                        rules,
                        !fields.kstatus
                            && (contract == null
                                || !isConfiguration
                                || contract.isOpen
                                || observed.hasStatus())));
    if (fields.strict && assessment.isUnverified() && !isConfiguration) {
      return Assessment.inProgress(assessment.reason()).by(rules, true);
    }
    if (assessment.state() == State.IN_PROGRESS
        && !fields.kstatus
        && StandardRules.isCustom(gvk)
        && !observed.hasStatus()) {
      return assessment.noting(
          "if no controller will write its status, annotate it with "
              + WAIT
              + "=false, or give its kind a rule or a catalogue entry");
    }
    return fields.awaitsLoadBalancers && assessment.state() == State.CURRENT
        ? StandardRules.loadBalancer(observed)
            .map(found -> found.by(rules, true))
            .orElse(assessment)
        : assessment;
  }

  /**
   * Whether an object that is ready now may not be so later, for as long as it exists.
   *
   * @hidden
   */
  @Internal
  public boolean mayRegress(KubeObject object) {
    return ownRule(object.gvk()).isPresent()
        || (Observed.of(object, fields.clock.instant()).hasStatus()
            && JobOutcome.of(object).isEmpty()
            && !Set.of(
                    "CustomResourceDefinition.apiextensions.k8s.io",
                    "Namespace",
                    "CronJob.batch",
                    "PodDisruptionBudget.policy",
                    "ResourceQuota")
                .contains(object.gvk().groupKind()));
  }

  private Optional<Assessment> beforeAnyRule(Observed observed) {
    KubeObject object = observed.object();
    if (object.isBeingDeleted()) {
      return Optional.of(
          Assessment.terminating(
              object.finalizers().isEmpty()
                  ? "being deleted"
                  : "being deleted, with finalizers " + String.join(", ", object.finalizers())));
    }
    if (object.isMetadataOnly()) {
      return Optional.of(Assessment.inProgress("only its metadata was read"));
    }
    if (observed.isStale()) {
      return Optional.of(observed.awaitingController());
    }
    return fields.needStatus.stream().anyMatch(name -> name.matches(object.gvk()))
            && !observed.hasStatus()
        ? Optional.of(Assessment.inProgress("no status yet"))
        : Optional.empty();
  }

  /**
   * Whether the standard rules judge this kind, so that more evidence is worth reading.
   *
   * @hidden
   */
  @Internal
  public boolean isStandardFor(GroupVersionKind gvk) {
    return !fields.kstatus && ownRule(gvk).isEmpty();
  }

  /**
   * Whether a CRD that was not given would be used for this kind.
   *
   * @hidden
   */
  @Internal
  public boolean needsCrd(GroupVersionKind gvk) {
    return StandardRules.isCustom(gvk) && isStandardFor(gvk) && !fields.contracts.containsKey(gvk);
  }

  private Optional<Rule> ownRule(GroupVersionKind gvk) {
    return fields.ownRules.stream()
        .filter(rule -> rule.getKey().test(gvk))
        .reduce((earlier, later) -> later)
        .map(Map.Entry::getValue);
  }

  private Readiness with(Consumer<Fields> change) {
    return new Readiness(fields.with(change));
  }
}
