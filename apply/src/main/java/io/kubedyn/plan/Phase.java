package io.kubedyn.plan;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.apply.Applier;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.Settings;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One step of a {@link Plan}: it waits, applies objects, and waits again. Each part is optional.
 *
 * <pre>{@code
 * Phase.named("web").apply(manifests).awaitAfter(Wait.onApplied(DEPLOYMENT, Conditions.ready()))
 * }</pre>
 *
 * <p>Each method returns a new phase, and does no I/O. Waits and objects add to the earlier ones.
 */
public final class Phase {
  static final class Fields extends Settings<Fields> {
    Target target = (base, values) -> base;
    Duration servedWithin = Duration.ofMinutes(1);
    List<Wait> before = List.of();
    List<Function<Values, ? extends Collection<KubeObject>>> objects = List.of();

    /** The objects that were given as such, and whether functions build others. */
    List<KubeObject> given = List.of();

    boolean builds;
    List<Wait> after = List.of();
    List<UnaryOperator<Applier>> applierSettings = List.of();
  }

  final Fields fields;
  private final String name;

  private Phase(String name, Fields fields) {
    this.name = name;
    this.fields = fields;
  }

  /** An empty phase, in the cluster that the plan runs on. */
  public static Phase named(String name) {
    return new Phase(Values.checkName("phase", name), new Fields());
  }

  String name() {
    return name;
  }

  /** Applies and waits in this target. */
  @CheckReturnValue
  public Phase in(Target target) {
    return with(f -> f.target = requireNonNull(target, "target"));
  }

  /**
   * Adds a wait before the apply. The values that it captures can be used to build the phase's
   * objects.
   *
   * @throws InvalidInputException for {@link Wait#onApplied}, as nothing is applied by then
   */
  @CheckReturnValue
  public Phase awaitBefore(Wait wait) {
    if (wait.subject instanceof Wait.Applied) {
      throw new InvalidInputException(
          this + " cannot wait for " + wait + " before it applies; use awaitAfter");
    }
    return with(f -> f.before = Settings.plus(f.before, wait));
  }

  /** Applies these objects, in the order that an {@link Applier} finds for them. */
  @CheckReturnValue
  public Phase apply(Collection<KubeObject> objects) {
    List<KubeObject> copy = List.copyOf(objects);
    return apply(values -> copy)
        .with(
            f -> {
              f.builds = fields.builds;
              f.given = Stream.concat(f.given.stream(), copy.stream()).toList();
            });
  }

  /**
   * Adds objects that are built while the plan runs.
   *
   * @param objects builds the objects from the plan's values so far. It is called once in each run.
   */
  @CheckReturnValue
  public Phase apply(Function<Values, ? extends Collection<KubeObject>> objects) {
    return with(
        f -> {
          f.objects = Settings.plus(f.objects, objects);
          f.builds = true;
        });
  }

  /** Sets how long to wait for the objects' kinds to be served; a minute by default. */
  @CheckReturnValue
  public Phase servedWithin(Duration timeout) {
    return with(f -> f.servedWithin = Durations.notNegative("timeout", timeout));
  }

  /** Adds a wait after the apply. */
  @CheckReturnValue
  public Phase awaitAfter(Wait wait) {
    return with(f -> f.after = Settings.plus(f.after, wait));
  }

  /**
   * Configures this phase's apply, after {@linkplain Plan#applier the plan's settings}. Only the
   * plan can set the dry run, the prune set and the settings for pruning.
   *
   * @param settings returns the changed applier, as in {@code a -> a.force()}
   */
  @CheckReturnValue
  public Phase applier(UnaryOperator<Applier> settings) {
    return with(f -> f.applierSettings = Settings.plus(f.applierSettings, settings));
  }

  @Override
  public String toString() {
    return "phase \"" + name + "\"";
  }

  private Phase with(Consumer<Fields> change) {
    return new Phase(name, fields.with(change));
  }
}
