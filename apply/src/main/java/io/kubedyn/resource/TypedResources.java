package io.kubedyn.resource;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.wait.Condition;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/**
 * The objects of one kind, as instances of a model class. Narrow the handle first, then call {@link
 * Resources#as}.
 *
 * <pre>{@code
 * List<V1Pod> pods = kube.resources("pods").selecting("app=web").as(V1Pod.class).list();
 * }</pre>
 *
 * <p>Calls cost and fail as those of {@link Resources} do. An object that does not fit the class is
 * an {@link InvalidInputException}.
 *
 * @param <T> the model class
 */
public final class TypedResources<T> {
  private final Resources resources;
  private final ModelType<T> model;

  TypedResources(Resources resources, ModelType<T> model) {
    this.resources = resources;
    this.model = model;
  }

  /** The object of this name. */
  public TypedResource<T> named(String name) {
    return new TypedResource<>(resources.named(name), model);
  }

  /** As {@link Resources#list}. */
  public List<T> list() {
    return resources.list().stream().map(model::from).toList();
  }

  /** As {@link Resources#watch}. */
  public TypedWatch<T> watch() {
    return new TypedWatch<>(resources.watch(), model);
  }

  /**
   * As {@link Resources#awaitAll}, and returns the objects as they were when they met the
   * condition.
   */
  public List<T> awaitAll(Condition condition, Duration timeout) {
    return resources.awaitAll(condition, timeout).objects().stream().map(model::from).toList();
  }

  /** As {@link #awaitAll}, until each object passes a test. */
  public List<T> awaitAllMatching(Predicate<? super T> test, Duration timeout) {
    return awaitAll(model.matching(test), timeout);
  }

  @Override
  public String toString() {
    return resources.toString();
  }
}
