package io.kubedyn.wait.readiness;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.Settings;
import java.time.Clock;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.annotation.Nullable;

/**
 * An immutable set of rules that tell whether an object is ready. They do no I/O, and the built-in
 * ones never throw, however odd the status.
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
    Clock clock = Clock.systemUTC();
  }

  private final Fields fields;

  private Readiness(Fields fields) {
    this.fields = fields;
  }

  /**
   * What a person means by ready: a Job has completed, a failed Pod is Failed, and a custom
   * resource is read by the conventions that controllers use.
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
   * A variant that reads from these CRDs whether a status is expected, and which condition or field
   * decides. Waits, applies, plans and the reconciler supply CRDs automatically.
   *
   * @param objects any objects; all but the CRDs are ignored
   */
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
  public Readiness requiringStatus(String groupKind) {
    return with(f -> f.needStatus = Settings.plus(f.needStatus, KindName.of(groupKind)));
  }

  /** A variant in which Ingresses and Services of type LoadBalancer must have an address. */
  public Readiness awaitingLoadBalancers() {
    return with(f -> f.awaitsLoadBalancers = true);
  }

  /** A variant with another clock, for the rules that allow an object some time. */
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
    if (object.isBeingDeleted()) {
      return Assessment.terminating(
          object.finalizers().isEmpty()
              ? "being deleted"
              : "being deleted, with finalizers " + String.join(", ", object.finalizers()));
    }
    if (object.isMetadataOnly()) {
      return Assessment.inProgress("only its metadata was read");
    }
    Observed observed = Observed.of(object, fields.clock.instant());
    if (observed.isStale()) {
      return observed.awaitingController();
    }
    String kind = observed.groupKind();
    if (fields.needStatus.stream().anyMatch(name -> name.matches(object.gvk()))
        && !observed.hasStatus()) {
      return Assessment.inProgress("no status yet");
    }
    Rule own = ownRule(object.gvk()).orElse(null);
    if (own != null) {
      return requireNonNull(own.assess(object), () -> "the rule for " + kind + " returned null");
    }
    StatusContract contract = fields.contracts.getOrDefault(object.gvk(), supplied);
    Assessment assessment =
        fields.kstatus ? KstatusRules.assess(observed) : StandardRules.assess(observed, contract);
    if (fields.strict
        && assessment.isUnverified()
        && (contract == null || !contract.isOnlyConfiguration())) {
      return Assessment.inProgress(assessment.reason());
    }
    return fields.awaitsLoadBalancers && assessment.state() == State.CURRENT
        ? StandardRules.loadBalancer(observed).orElse(assessment)
        : assessment;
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
