package io.kubedyn.wait.readiness;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.Settings;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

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

  private final Function<Observed, Assessment> builtIn;
  private final List<Map.Entry<KindName, Rule>> ownRules;
  private final List<KindName> needStatus;
  private final boolean awaitsLoadBalancers;
  private final Clock clock;

  private Readiness(
      Function<Observed, Assessment> builtIn,
      List<Map.Entry<KindName, Rule>> ownRules,
      List<KindName> needStatus,
      boolean awaitsLoadBalancers,
      Clock clock) {
    this.builtIn = builtIn;
    this.ownRules = ownRules;
    this.needStatus = needStatus;
    this.awaitsLoadBalancers = awaitsLoadBalancers;
    this.clock = requireNonNull(clock, "clock");
  }

  /**
   * What a person means by ready: a Job has completed, a failed Pod is Failed, and a custom
   * resource is read by the conventions that controllers use.
   */
  public static Readiness standard() {
    return new Readiness(StandardRules::assess, List.of(), List.of(), false, Clock.systemUTC());
  }

  /** The rules of kstatus, to agree with Flux. A running Job and a failed Pod are both Current. */
  public static Readiness kstatus() {
    return new Readiness(KstatusRules::assess, List.of(), List.of(), false, Clock.systemUTC());
  }

  /**
   * A variant in which a rule replaces any other for a kind. The rule is not asked about an object
   * that is being deleted (Terminating) or whose {@code observedGeneration} is stale (InProgress).
   *
   * @param groupKind such as {@code Deployment.apps}. Without a group it means the built-in kind of
   *     that name, or else that kind in any group.
   * @throws InvalidInputException if it has another form, such as {@code deployments.apps}
   */
  public Readiness with(String groupKind, Rule rule) {
    List<Map.Entry<KindName, Rule>> rules =
        Settings.plus(ownRules, Map.entry(KindName.of(groupKind), requireNonNull(rule, "rule")));
    return new Readiness(builtIn, rules, needStatus, awaitsLoadBalancers, clock);
  }

  /** As {@link #with(String, Rule)}. The rule holds for every version of the kind. */
  public Readiness with(GroupVersionKind kind, Rule rule) {
    return with(kind.groupKind(), rule);
  }

  /**
   * A variant in which an object of a kind is InProgress while its status is missing or empty.
   * Otherwise it is Current, since many kinds never get a status.
   *
   * @throws InvalidInputException as {@link #with(String, Rule)} does
   */
  public Readiness requiringStatus(String groupKind) {
    List<KindName> kinds = Settings.plus(needStatus, KindName.of(groupKind));
    return new Readiness(builtIn, ownRules, kinds, awaitsLoadBalancers, clock);
  }

  /** A variant in which Ingresses and Services of type LoadBalancer must have an address. */
  public Readiness awaitingLoadBalancers() {
    return new Readiness(builtIn, ownRules, needStatus, true, clock);
  }

  /** A variant with another clock, for the rules that allow an object some time. */
  public Readiness withClock(Clock clock) {
    return new Readiness(builtIn, ownRules, needStatus, awaitsLoadBalancers, clock);
  }

  /** The object's state now. Time alone can turn InProgress into Failed. */
  public Assessment assess(KubeObject object) {
    if (object.isBeingDeleted()) {
      return Assessment.terminating(
          object.finalizers().isEmpty()
              ? "being deleted"
              : "being deleted, with finalizers " + String.join(", ", object.finalizers()));
    }
    if (object.isMetadataOnly()) {
      return Assessment.inProgress("only its metadata was read");
    }
    Observed observed = Observed.of(object, clock.instant());
    if (observed.isStale()) {
      return observed.awaitingController();
    }
    String kind = observed.groupKind();
    if (needStatus.stream().anyMatch(name -> name.matches(object.gvk())) && !observed.hasStatus()) {
      return Assessment.inProgress("no status yet");
    }
    Rule own =
        ownRules.stream()
            .filter(rule -> rule.getKey().matches(object.gvk()))
            .reduce((earlier, later) -> later)
            .map(Map.Entry::getValue)
            .orElse(null);
    if (own != null) {
      return requireNonNull(own.assess(object), () -> "the rule for " + kind + " returned null");
    }
    Assessment assessment = builtIn.apply(observed);
    return awaitsLoadBalancers && assessment.state() == State.CURRENT
        ? StandardRules.loadBalancer(observed).orElse(assessment)
        : assessment;
  }
}
