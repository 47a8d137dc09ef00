package io.kubedyn.apply;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import io.kubedyn.apply.internal.run.Progress;
import io.kubedyn.core.Internal;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.internal.journal.Entry;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** One step of a running apply, as reported to {@link Applier#onProgress}. */
public final class ApplyEvent {
  /** The kinds of step. Later versions may add constants. */
  public enum Type {
    /**
     * A stage begins. The wait for readiness and the pruning each count their own objects from
     * zero.
     */
    STAGE,
    /** Something delays the work, such as a webhook that does not answer. */
    WAITING,
    /** An object is finished; {@link ApplyEvent#change()} says how. */
    CHANGE,
    /**
     * An applied object's readiness has changed. The counts are of the objects being waited for.
     */
    READINESS,
    /** A hook's pod has written a line; see {@link Applier#followHookLogs}. */
    LOG
  }

  final Progress.Event event;

  ApplyEvent(Progress.Event event) {
    this.event = event;
  }

  /** What kind of step it tells of. */
  public Type type() {
    return Type.valueOf(event.type().name());
  }

  /** The step in words, for people to read. */
  public String message() {
    return change().map(Change::toString).orElse(event.message());
  }

  /** The object's outcome, if the event tells of one. */
  public Optional<Change> change() {
    return event.entry().map(Change::new);
  }

  /** How many objects are finished. */
  public int done() {
    return event.done();
  }

  /** How many objects there are. */
  public int total() {
    return event.total();
  }

  @Override
  public String toString() {
    return Printable.of("[" + done() + "/" + total() + "] " + message());
  }

  /**
   * This event without secrets. A change that holds one keeps only what its JSON form has.
   *
   * @param strike gives a part of a report without the secrets in it
   * @param tells whether the change's object or failure holds a secret
   * @hidden
   */
  @Internal
  public ApplyEvent redacted(UnaryOperator<JsonElement> strike, Predicate<Change> tells) {
    Optional<Entry> entry =
        change()
            .map(
                change -> {
                  JsonElement json = ReportJson.write(change);
                  JsonElement struck = strike.apply(json);
                  return struck.equals(json) && !tells.test(change)
                      ? change.entry
                      : ReportJson.readChange(struck.getAsJsonObject()).entry;
                });
    String message = strike.apply(new JsonPrimitive(event.message())).getAsString();
    return new ApplyEvent(new Progress.Event(event.type(), message, entry, done(), total()));
  }
}
