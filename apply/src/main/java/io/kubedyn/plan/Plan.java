package io.kubedyn.plan;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.apply.Applier;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.Handle;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.Settings;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A sequence of named phases, each of which applies objects and waits. A phase can use the values
 * that earlier phases captured.
 *
 * <pre>{@code
 * PlanReport report = kube.run(Plan.of(
 *     Phase.named("database").apply(database)
 *         .awaitAfter(Wait.onApplied(DATABASE, Conditions.ready()).capturing("db", "status.endpoint")),
 *     Phase.named("web").apply(values -> web(values.get("db")))));
 * }</pre>
 *
 * <p>Each configuration method returns a new {@code Plan}; this one is not changed. A plan keeps
 * nothing from a run, so it can be run again.
 */
public final class Plan implements Handle {
  static final class Fields extends Settings<Fields> {
    List<Phase> phases = List.of();
    Map<String, Function<Cluster, String>> values = Map.of();
    List<UnaryOperator<Applier>> applierSettings = List.of();
    boolean dryRun;
  }

  private final Fields fields;

  private Plan(Fields fields) {
    this.fields = fields;
  }

  /**
   * A plan of these phases.
   *
   * @throws InvalidInputException if two have the same name
   */
  public static Plan of(Phase... phases) {
    Plan plan = new Plan(new Fields());
    for (Phase phase : phases) {
      plan = plan.then(phase);
    }
    return plan;
  }

  /**
   * Adds a phase at the end.
   *
   * @throws InvalidInputException if its name is taken
   */
  Plan then(Phase phase) {
    if (fields.phases.stream().anyMatch(other -> other.name().equals(phase.name()))) {
      throw new InvalidInputException(
          "the plan already has a " + phase + "; give each a name of its own");
    }
    return with(f -> f.phases = Settings.plus(f.phases, phase));
  }

  /** Gives a value to every phase. A later value or capture of the same name replaces it. */
  @CheckReturnValue
  public Plan withValue(String name, String value) {
    requireNonNull(value, "value");
    return withValue(name, base -> value);
  }

  /**
   * Gives every phase a value that is computed when a run starts.
   *
   * @param name the name for {@link Values#get}
   * @param value computes the value from the cluster that the plan runs on
   */
  @CheckReturnValue
  public Plan withValue(String name, Function<Cluster, String> value) {
    Values.checkName("value", name);
    requireNonNull(value, "value");
    return with(f -> f.values = Values.plus(f.values, name, value));
  }

  /**
   * Configures the applier of every target, after any earlier settings. The plan's waits also use
   * its explainers.
   *
   * @param settings returns the changed applier, as in {@code a ->
   *     a.fieldManager("shop").prune("shop", "storefront")}
   */
  @CheckReturnValue
  public Plan applier(UnaryOperator<Applier> settings) {
    return with(f -> f.applierSettings = Settings.plus(f.applierSettings, settings));
  }

  /**
   * Writes nothing, and checks each wait once. A phase that lacks a value, a target or a kind is
   * {@linkplain PhaseReport.Outcome#NOT_EVALUATED not evaluated}, and the later ones still are.
   */
  @CheckReturnValue
  public Plan dryRun() {
    return with(f -> f.dryRun = true);
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public PlanReport run(Cluster base) {
    return base.connection()
        .operations()
        .run("plan", fields.phases.size() + " phases", () -> new PlanRun(fields, base).run());
  }

  @Override
  public String toString() {
    return "Plan " + fields.phases.stream().map(Phase::name).toList();
  }

  private Plan with(Consumer<Fields> change) {
    return new Plan(fields.with(change));
  }
}
