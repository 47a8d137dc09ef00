package io.kubedyn.resource;

import io.kubedyn.apply.internal.edit.Edits;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.wait.Condition;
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
 * <p>Calls cost and fail as those of {@link Resource} do. An object that does not fit the class is
 * an {@link InvalidInputException}.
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

  /** As {@link Resource#get}. */
  public Optional<T> get() {
    return resource.get().map(model::from);
  }

  /**
   * Stores the difference between the model and what the function returns, which may be a new
   * record or the changed model. Fields that the class lacks stay. After a conflict the function
   * runs again.
   *
   * @return the object as stored
   */
  public T edit(UnaryOperator<T> change) {
    return model.from(
        resource.edit(live -> Edits.throughModel(live, model.mapper(), model.type(), change)));
  }

  /** As {@link Resource#watch}. */
  public TypedWatch<T> watch() {
    return new TypedWatch<>(resource.watch(), model);
  }

  /** As {@link Resource#await}. */
  public Optional<T> await(Condition condition, Duration timeout) {
    return resource.await(condition, timeout).map(model::from);
  }

  /** Waits until the object exists and passes a test, and returns the state that did. */
  public T awaitMatching(Predicate<? super T> test, Duration timeout) {
    return await(model.matching(test), timeout).orElseThrow();
  }

  @Override
  public String toString() {
    return resource.toString();
  }
}
