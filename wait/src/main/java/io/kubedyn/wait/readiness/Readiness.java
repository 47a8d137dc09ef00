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

  /** The rules of kstatus, to agree with Flux. A running Job and a failed Pod are both Current. */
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
