package io.kubedyn.resource;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.sweep.Watch;
import io.kubedyn.sweep.WatchEvent;
import java.time.Duration;
import java.util.Iterator;
import java.util.Optional;

/**
 * A {@link Watch} whose objects are instances of a model class.
 *
 * @param <T> the model class
 */
public final class TypedWatch<T> implements AutoCloseable, Iterable<TypedWatch.Event<T>> {
  /**
   * A {@link WatchEvent} with its object as a model.
   *
   * @param <T> the model class
   */
  public static final class Event<T> {
    private final WatchEvent event;
    private final ModelType<T> model;

    private Event(WatchEvent event, ModelType<T> model) {
      this.event = event;
      this.model = model;
    }

    /** What happened. */
    public WatchEvent.Type type() {
      return event.type();
    }

    /**
     * The object; empty for an event about a gap.
     *
     * @throws InvalidInputException if it does not fit the class. The watch goes on.
     */
    public Optional<T> object() {
      return event.object().map(model::from);
    }

    /** The event itself, with its gap or its whole object. */
    public WatchEvent untyped() {
      return event;
    }

    @Override
    public String toString() {
      return event.toString();
    }
  }

  private final Watch watch;
  private final ModelType<T> model;

  TypedWatch(Watch watch, ModelType<T> model) {
    this.watch = watch;
    this.model = model;
  }

  /**
   * Waits for the next event, as {@link Watch#next} does. Sends no request itself.
   *
   * @param timeout how long to wait
   * @return the event; empty if none arrives in time, or the watch is closed
   * @throws KubeException if the watch has failed permanently, or the thread is interrupted
   */
  public Optional<Event<T>> next(Duration timeout) {
    return watch.next(timeout).map(event -> new Event<>(event, model));
  }

  /** As {@link Watch#hasSynced}. */
  public boolean hasSynced() {
    return watch.hasSynced();
  }

  /** The events, blocking for each, until the watch is closed. */
  @Override
  public Iterator<Event<T>> iterator() {
    return watch.stream().map(event -> new Event<>(event, model)).iterator();
  }

  @Override
  public void close() {
    watch.close();
  }
}
