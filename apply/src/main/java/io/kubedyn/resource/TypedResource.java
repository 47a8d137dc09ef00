package io.kubedyn.resource;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitTimeoutException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * One object, as an instance of a model class.
 *
 * <pre>{@code
 * record Spec(int replicas) {}
 * record Scalable(Spec spec) {}
 * kube.resources("deploy").named("web").as(Scalable.class).edit(web -> new Scalable(new Spec(3)));
 * }</pre>
 *
 * <p>Calls cost and fail as those of {@link Resource} do. An object that does not fit the class
 * causes an {@link InvalidInputException}.
 *
 * @param <T> the model class
 */
public final class TypedResource<T> {
  private final Resource resource;
  private final ModelType<T> model;

  TypedResource(Resource resource, ModelType<T> model) {
    this.resource = resource;
    this.model = model;
  }

  /**
   * Reads the object, as {@link Resource#get} does. Costs one request.
   *
   * @return the object; empty if it does not exist
   */
  public Optional<T> get() {
    return resource.get().map(model::from);
  }

  /**
   * Reads the object, changes it, and sends the difference. Fields that the class does not have are
   * kept. Each attempt costs one get, and one patch if there is a difference.
   *
   * @param change returns a new instance or the changed one. It runs again after a conflict.
   * @return the object as stored
   * @throws NotFoundException if there is no such object
   */
  public T edit(UnaryOperator<T> change) {
    return model.from(
        resource.edit(live -> Edits.throughModel(live, model.mapper(), model.type(), change)));
  }

  /**
   * Watches the object, as {@link Resource#watch} does. Costs one list and one watch stream.
   *
   * @return a watch that the caller must close
   */
  public TypedWatch<T> watch() {
    return new TypedWatch<>(resource.watch(), model);
  }

  /**
   * Waits for the object to meet a condition, at the same cost as {@link Resource#await}.
   *
   * @param condition what to wait for
   * @param timeout the time limit; zero checks once
   * @return the state that met the condition; empty if it was met because the object does not exist
   * @throws WaitFailedException if the condition reports a failure
   * @throws WaitTimeoutException if time runs out
   */
  public Optional<T> await(Condition condition, Duration timeout) {
    return resource.await(condition, timeout).map(model::from);
  }

  /**
   * Waits until the object exists and passes a test, at the same cost as {@link Resource#await}.
   *
   * @param test gets each state of the object that is seen
   * @param timeout the time limit; zero checks once
   * @return the state that passed the test
   * @throws WaitTimeoutException if time runs out
   */
  public T awaitMatching(Predicate<? super T> test, Duration timeout) {
    return await(model.matching(test), timeout).orElseThrow();
  }

  @Override
  public String toString() {
    return resource.toString();
  }
}
