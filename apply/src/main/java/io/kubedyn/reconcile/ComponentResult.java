package io.kubedyn.reconcile;

import com.google.gson.JsonObject;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.report.RefJson;
import io.kubedyn.core.internal.text.Printable;
import java.util.Locale;
import java.util.Optional;
import javax.annotation.Nullable;

/** What a reconcile pass did with one component, and whether the component is ready. */
public final class ComponentResult {
  /** What the pass did. Later versions may add constants. */
  public enum Outcome {
    CREATED,
    UPDATED,
    /** Nothing needed doing: it is as wanted, or is disabled and absent. */
    UNCHANGED,
    DELETED,
    /**
     * It was left alone: its API group is not served, it was to be removed and is protected or not
     * the owner's, or its owner is being deleted.
     */
    SKIPPED,
    /**
     * It was not written, because a dependency is not ready or the old object is still being
     * deleted.
     */
    BLOCKED,
    /** It was not written, because the live object has another controller, or none. */
    REFUSED,
    /** Something was thrown, or it is a Job that has failed. */
    FAILED
  }

  private final ObjectRef ref;
  private final Outcome outcome;
  private final boolean ready;
  private final String reason;
  @Nullable private final KubeObject object;
  @Nullable private final RuntimeException failure;

  ComponentResult(
      KubeObject wanted,
      Outcome outcome,
      boolean ready,
      String reason,
      @Nullable KubeObject object,
      @Nullable RuntimeException failure) {
    this.ref = wanted.ref();

    this.outcome = outcome;
    this.ready = ready;
    this.reason = reason;
    this.object = object;
    this.failure = failure;
  }

  /** A result for a stub to return. */
  public static ComponentResult of(
      KubeObject object, Outcome outcome, boolean ready, String reason) {
    return new ComponentResult(object, outcome, ready, reason, object, null);
  }

  /** The object, in the namespace where it belongs. */
  public ObjectRef ref() {
    return ref;
  }

  /** What the pass did with it. */
  public Outcome outcome() {
    return outcome;
  }

  /**
   * Whether it is ready, or else is not needed: disabled and gone, or of a kind that is not served.
   */
  public boolean isReady() {
    return ready;
  }

  /** Why it is ready, or why not. */
  public String reason() {
    return reason;
  }

  /** The component's live object after the pass, if the pass has one that belongs to the owner. */
  public Optional<KubeObject> object() {
    return Optional.ofNullable(object);
  }

  /** What was thrown, if it failed. */
  public Optional<RuntimeException> failure() {
    return Optional.ofNullable(failure);
  }

  JsonObject toJsonTree() {
    JsonObject json = RefJson.write(ref);
    json.addProperty("outcome", outcome.name().toLowerCase(Locale.ROOT));
    json.addProperty("ready", ready);
    json.addProperty("reason", reason);
    return json;
  }

  boolean isFault() {
    return outcome == Outcome.FAILED || outcome == Outcome.REFUSED;
  }

  @Override
  public String toString() {
    return Printable.of(
        ref
            + " "
            + outcome.name().toLowerCase(Locale.ROOT)
            + (ready ? ", ready: " : ", not ready: ")
            + reason);
  }
}
