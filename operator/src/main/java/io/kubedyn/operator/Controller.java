package io.kubedyn.operator;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Handle;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Selector;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.reconcile.Component;
import io.kubedyn.reconcile.ReconcileResult;
import io.kubedyn.reconcile.Reconciler;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/**
 * How an {@link Operator} treats the owners of one kind. Each method returns a new controller.
 *
 * <pre>{@code
 * Controller.of(WEBSITE, site -> components(site))
 *     .status((site, result) -> site.with("status.url", urlOf(site)))
 *     .cleaningUp(site -> dns.remove(site.name()))
 * }</pre>
 *
 * <p>The functions are called for several owners at once, and must be thread-safe.
 *
 * @param <T> the class of the owners
 */
public final class Controller<T> implements Handle {
  static final class Fields<T> extends Settings<Fields<T>> {
    final GroupVersionKind kind;
    final Class<T> model;
    final Function<? super T, List<Component>> components;
    @Nullable BiFunction<KubeObject, ReconcileResult, KubeObject> status;
    @Nullable Consumer<? super T> cleanUp;
    List<Map.Entry<GroupVersionKind, BiPredicate<? super T, KubeObject>>> watched = List.of();
    Selector owners = Selector.everything();
    UnaryOperator<Reconciler> reconciler = UnaryOperator.identity();

    Fields(GroupVersionKind kind, Class<T> model, Function<? super T, List<Component>> components) {
      this.kind = requireNonNull(kind, "kind");
      this.model = requireNonNull(model, "model");
      this.components = requireNonNull(components, "components");
    }
  }

  final Fields<T> fields;

  private Controller(Fields<T> fields) {
    this.fields = fields;
  }

  /**
   * A controller that gives each owner its components, and removes those that it has no longer.
   *
   * @param components says what an owner should have. If it throws, the components stay as they
   *     are, and the owner's status and an Event say why.
   */
  public static Controller<KubeObject> of(
      GroupVersionKind kind, Function<KubeObject, List<Component>> components) {
    return of(kind, KubeObject.class, components);
  }

  /** As {@link #of(GroupVersionKind, Function)}, with each owner mapped to a class of your own. */
  public static <T> Controller<T> of(
      GroupVersionKind kind, Class<T> model, Function<? super T, List<Component>> components) {
    return new Controller<>(new Fields<>(kind, model, components));
  }

  /**
   * Adds fields and conditions of your own to the owner's status. A {@code Ready} condition that is
   * not true is kept.
   *
   * @param status is given the live owner and the result of the pass, and returns the changed owner
   */
  @CheckReturnValue
  public Controller<T> status(BiFunction<KubeObject, ReconcileResult, KubeObject> status) {
    return with(f -> f.status = requireNonNull(status, "status"));
  }

  /**
   * Adds a step for things outside the cluster. It runs when an owner is deleted, before its
   * components are, but not after {@code --cascade=orphan}. After {@code --cascade=foreground}, it
   * can count only on the ConfigMaps and Secrets.
   *
   * <p>If an owner loses its finalizer and is deleted before the next pass, the step gets its last
   * known state. It is then retried until it returns or the finalizer of the owner's record is
   * removed, and a new owner of that name waits for it. It does not run if this operator has never
   * seen that owner, or if the name now belongs to an owner that it does not select.
   *
   * @param step is retried until it returns, and the finalizer holds the owner for that long. After
   *     a crash it may run again.
   */
  @CheckReturnValue
  public Controller<T> cleaningUp(Consumer<? super T> step) {
    return with(f -> f.cleanUp = requireNonNull(step, "step"));
  }

  /**
   * Also runs a pass when another object changes, such as a Secret that the owner names. Costs a
   * watch of that kind's metadata.
   *
   * @param concerns is given each owner with the metadata of the object, before and after its
   *     change, and must be quick
   */
  @CheckReturnValue
  public Controller<T> watching(
      GroupVersionKind kind, BiPredicate<? super T, KubeObject> concerns) {
    return with(f -> f.watched = Settings.plus(f.watched, Map.entry(kind, concerns)));
  }

  /**
   * Takes only the owners with these labels, on top of any earlier selector. An owner that loses
   * them keeps its finalizer, for whichever operator takes it next.
   */
  @CheckReturnValue
  public Controller<T> selecting(Selector labels) {
    return with(f -> f.owners = f.owners.and(labels));
  }

  /**
   * Changes the reconciler's settings, as in {@code r -> r.fieldManager("shop").allowDataLoss()}.
   */
  @CheckReturnValue
  public Controller<T> reconciler(UnaryOperator<Reconciler> settings) {
    UnaryOperator<Reconciler> earlier = fields.reconciler;
    return with(f -> f.reconciler = reconciler -> settings.apply(earlier.apply(reconciler)));
  }

  private Controller<T> with(Consumer<Fields<T>> change) {
    return new Controller<>(fields.with(change));
  }
}
