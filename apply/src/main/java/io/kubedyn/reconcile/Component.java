package io.kubedyn.reconcile;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.apply.Applier;
import io.kubedyn.core.Handle;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ModelMapper;
import io.kubedyn.core.Names;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.wait.readiness.Readiness;
import io.kubernetes.client.common.KubernetesObject;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/**
 * One object that an owner should have. Each method returns a new component.
 *
 * <pre>{@code
 * Component settings = Component.of(configMap);
 * Component web = Component.of(deployment).dependsOn(settings);
 * Component service = Component.of(service).enabled(exposed);
 * }</pre>
 *
 * <p>An object that names no namespace goes into its owner's.
 */
public final class Component implements Handle {
  record Dependency(ObjectRef ref, Optional<Readiness> readiness) {}

  static final class Fields extends Settings<Fields> {
    /** Null for a component that is applied. */
    @Nullable UnaryOperator<KubeObject> update;

    @Nullable BiPredicate<KubeObject, KubeObject> equality;
    @Nullable Readiness readiness;
    @Nullable String fieldManager;
    List<Dependency> dependencies = List.of();
    boolean enabled = true;
    boolean adopts;
    boolean required;
    boolean runsOnce;
    List<UnaryOperator<Applier>> applierSettings = List.of();
    @Nullable BiFunction<KubeObject, List<KubeObject>, KubeObject> build;

    /** Throws if the component's settings have an option that it cannot honour. */
    Applier applier(Applier base) {
      Applier applier = base;
      for (UnaryOperator<Applier> setting : applierSettings) {
        applier = setting.apply(applier);
      }
      applier.checkForComponent();
      return applier;
    }
  }

  final KubeObject object;
  final Fields fields;

  private Component(KubeObject object, Fields fields) {
    if (object.name().isEmpty()) {
      throw new InvalidInputException(object + " cannot be a component: it needs a name");
    }
    Names.checkPathSegment("name", object.name());
    this.object = object;
    this.fields = fields;
  }

  /**
   * A desired object, sent by forced server-side apply. Other field managers can own the fields
   * that it does not set.
   */
  public static Component of(KubeObject desired) {
    return new Component(desired, new Fields());
  }

  /** As {@link #of(KubeObject)}, from a typed model as it is now. */
  public static Component of(KubernetesObject desired) {
    return of(KubeObject.from(desired));
  }

  /**
   * Returns a component that is changed by a function instead of by server-side apply. The result
   * is written only if it differs from the live object.
   *
   * <p>In a built-in kind, equal quantities are equal, {@code stringData} equals its {@code data},
   * and empty equals absent except in selectors and {@code emptyDir}. A custom resource is compared
   * as written.
   *
   * @param initial the object to start from if none exists
   * @param update changes the initial object before it is created, and the live object after that.
   *     It runs again after a conflict.
   */
  public static Component updating(KubeObject initial, UnaryOperator<KubeObject> update) {
    return of(initial).with(f -> f.update = requireNonNull(update, "update"));
  }

  /**
   * Like {@link #updating(KubeObject, UnaryOperator)}, with a typed model. Fields that the model
   * class does not have are kept.
   *
   * @param <T> the model class
   * @param initial the object to start from if none exists
   * @param update changes the model in place
   */
  public static <T extends KubernetesObject> Component updating(T initial, Consumer<T> update) {
    @SuppressWarnings("unchecked") // The class of a T makes only Ts.
    Class<T> model = (Class<T>) initial.getClass();
    return updating(
        KubeObject.from(initial),
        object -> Edits.throughModel(object, object.mapper(), model, Edits.inPlace(update)));
  }

  /** A disabled component is deleted if it belongs to the owner, unless the guard protects it. */
  @CheckReturnValue
  public Component enabled(boolean enabled) {
    return with(f -> f.enabled = enabled);
  }

  /** Writes this component only while another component of the same pass is ready. */
  @CheckReturnValue
  public Component dependsOn(Component other) {
    return dependsOn(other.ref());
  }

  /**
   * Writes this component only while an object exists and is ready. That object need not be a
   * component.
   */
  @CheckReturnValue
  public Component dependsOn(ObjectRef ref) {
    return with(
        f -> f.dependencies = Settings.plus(f.dependencies, new Dependency(ref, Optional.empty())));
  }

  /**
   * Like {@link #dependsOn(ObjectRef)}, with other readiness rules.
   *
   * @param ref the object that must exist and be ready
   * @param readiness decides whether that object is ready
   */
  @CheckReturnValue
  public Component dependsOn(ObjectRef ref, Readiness readiness) {
    return with(
        f ->
            f.dependencies =
                Settings.plus(f.dependencies, new Dependency(ref, Optional.of(readiness))));
  }

  /** Sets the rules that decide whether this component is ready, instead of the reconciler's. */
  @CheckReturnValue
  public Component readiness(Readiness readiness) {
    return with(f -> f.readiness = requireNonNull(readiness, "readiness"));
  }

  /**
   * Sets the test that decides when the component needs no write.
   *
   * @param liveIsAsGoodAsWanted gets the live object and then the desired one, and returns true to
   *     skip the write
   */
  @CheckReturnValue
  public Component equality(BiPredicate<KubeObject, KubeObject> liveIsAsGoodAsWanted) {
    return with(f -> f.equality = requireNonNull(liveIsAsGoodAsWanted, "equality"));
  }

  /**
   * Makes the owner not ready while this component's API group is not served. By default such a
   * component is skipped.
   */
  @CheckReturnValue
  public Component required() {
    return with(f -> f.required = true);
  }

  /**
   * Completes the object from the live state of what it depends on, once all of that is ready.
   *
   * <pre>{@code
   * Component.of(deployment).dependsOn(secret)
   *     .building((desired, live) -> desired.with(HASH_ANNOTATION, hashOf(live.get(0))));
   * }</pre>
   *
   * @param build gets the object, and the dependencies in the order in which they were given
   */
  @CheckReturnValue
  public Component building(BiFunction<KubeObject, List<KubeObject>, KubeObject> build) {
    return with(f -> f.build = requireNonNull(build, "build"));
  }

  /**
   * Applies this component with an applier's rules for objects. An option for a whole call, such as
   * a dry run, pruning or a timeout, makes the pass throw {@link InvalidInputException} before its
   * first request.
   *
   * @param settings returns the changed applier, as in {@code a ->
   *     a.createIfAbsent(ObjectMatcher.any())}
   * @throws InvalidInputException if the component was made by {@link #updating}
   */
  @CheckReturnValue
  public Component applier(UnaryOperator<Applier> settings) {
    refuseIfUpdating("an applier's rules");
    return with(f -> f.applierSettings = Settings.plus(f.applierSettings, settings));
  }

  /**
   * Runs a Job once for each version of its content. The outcome is recorded on the owner and in a
   * ConfigMap, so the Job may have a TTL. A new version waits until the running one has ended.
   *
   * @throws InvalidInputException if the component is not a Job, or was made by {@link #updating}
   */
  @CheckReturnValue
  public Component runOnce() {
    refuseIfUpdating("runOnce");
    if (!object.gvk().groupKind().equals("Job.batch")) {
      throw new InvalidInputException(object + " cannot run once: it is not a Job");
    }
    return with(f -> f.runsOnce = true);
  }

  /**
   * Takes over a live object that nobody owns, or whose owner no longer exists. Otherwise that is
   * refused.
   */
  @CheckReturnValue
  public Component adopting() {
    return with(f -> f.adopts = true);
  }

  /** The field manager of this component, in place of the reconciler's. */
  @CheckReturnValue
  public Component fieldManager(String name) {
    return with(f -> f.fieldManager = Names.checkFieldManager(name));
  }

  /** The object that a pass would create, before it gets its namespace and its owner's mark. */
  public KubeObject desired() {
    return fields.update == null ? object : fields.update.apply(object);
  }

  /** False if a pass would remove it. */
  public boolean isEnabled() {
    return fields.enabled;
  }

  /** What it {@linkplain #dependsOn(ObjectRef) depends on}, in the order given. */
  public List<ObjectRef> dependencies() {
    return fields.dependencies.stream().map(Dependency::ref).toList();
  }

  /** The object as it was named, so without a namespace if it gave none. */
  public ObjectRef ref() {
    return object.ref();
  }

  @Override
  public String toString() {
    return object.toString();
  }

  Component mappedBy(ModelMapper mapper) {
    return new Component(object.mappedBy(mapper), fields);
  }

  private void refuseIfUpdating(String setting) {
    if (fields.update != null) {
      throw new InvalidInputException(
          object
              + " is made by updating, and cannot take "
              + setting
              + "; make it with Component.of");
    }
  }

  private Component with(Consumer<Fields> change) {
    return new Component(object, fields.with(change));
  }
}
