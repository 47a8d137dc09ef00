package io.kubedyn.resource;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The objects of one kind, as instances of a model class. Narrow the handle first, then call {@link
 * Resources#as}.
 *
 * <pre>{@code
 * List<V1Pod> pods = kube.resources("pods").selecting("app=web").as(V1Pod.class).list();
 * }</pre>
 *
 * <p>Calls cost and fail as those of {@link Resources} do. An object that does not fit the class
 * causes an {@link InvalidInputException}.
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

  /**
   * Returns a handle on the object with this name. Refuses a selector, as {@link Resources#named}
   * does.
   */
  @CheckReturnValue
  public TypedResource<T> named(String name) {
    return new TypedResource<>(resources.named(name), model);
  }

  /**
   * Lists all selected objects, as {@link Resources#list} does. Costs one request for each page.
   *
   * @return the objects, as they were at one moment
   */
  public List<T> list() {
    return resources.list().stream().map(model::from).toList();
  }

  /**
   * Creates an object, as {@link Resources#create} does.
   *
   * @param object needs no {@code apiVersion} and {@code kind}
   * @return the object as stored
   */
  public T create(T object) {
    return model.from(resources.create(toObject(object)));
  }

  /**
   * Applies an object, as {@link ObjectResource#apply} does.
   *
   * @param object needs no {@code apiVersion} and {@code kind}
   * @return the object as stored
   */
  public T apply(T object) {
    return model.from(resources.apply(toObject(object)));
  }

  /**
   * Watches the selected objects, as {@link Resources#watch} does. Costs one list and one watch
   * stream.
   *
   * @return a watch that the caller must close
   */
  public TypedWatch<T> watch() {
    return new TypedWatch<>(resources.watch(), model);
  }

  /**
   * Waits until at least one object is selected and all have met a condition, at the same cost as
   * {@link Resources#awaitAll}.
   *
   * @param condition what each object must meet
   * @param timeout the time limit; zero checks once
   * @return the objects as they were when they met the condition
   * @throws WaitFailedException if the condition reports a failure for an object
   * @throws WaitTimeoutException if time runs out
   */
  public List<T> awaitAll(Condition condition, Duration timeout) {
    return resources.awaitAll(condition, timeout).objects().stream().map(model::from).toList();
  }

  /**
   * Like {@link #awaitAll}, with a test on the model as the condition.
   *
   * @param test what each object must pass
   * @param timeout the time limit; zero checks once
   * @return the objects as they were when they passed the test
   * @throws WaitTimeoutException if time runs out
   */
  public List<T> awaitAllMatching(Predicate<? super T> test, Duration timeout) {
    return awaitAll(model.matching(test), timeout);
  }

  @Override
  public String toString() {
    return resources.toString();
  }

  private KubeObject toObject(T object) {
    return model.mapper().toObject(object, Optional.of(resources.type().gvk()));
  }
}
