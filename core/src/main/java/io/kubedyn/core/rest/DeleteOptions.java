package io.kubedyn.core.rest;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import com.google.gson.JsonObject;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.Internal;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/**
 * The options of a delete request. Each method returns new options; these are not changed.
 *
 * <pre>{@code
 * pods.delete("web-0", DeleteOptions.of(Propagation.FOREGROUND).ifUid(uid));
 * }</pre>
 */
public final class DeleteOptions {
  private final Propagation propagation;
  @Nullable private final Duration gracePeriod;
  @Nullable private final String uid;
  @Nullable private final String resourceVersion;

  private DeleteOptions(
      Propagation propagation,
      @Nullable Duration gracePeriod,
      @Nullable String uid,
      @Nullable String resourceVersion) {
    this.propagation = propagation;
    this.gracePeriod = gracePeriod;
    this.uid = uid;
    this.resourceVersion = resourceVersion;
  }

  /** Background propagation, as in kubectl. The server's own default would orphan a Job's pods. */
  public static DeleteOptions defaults() {
    return of(Propagation.BACKGROUND);
  }

  /** Options with this propagation, and no precondition. */
  public static DeleteOptions of(Propagation propagation) {
    return new DeleteOptions(requireNonNull(propagation, "propagation"), null, null, null);
  }

  /** The time that a pod gets to stop, rounded up to seconds. Zero removes it at once. */
  @CheckReturnValue
  public DeleteOptions gracePeriod(Duration period) {
    return new DeleteOptions(
        propagation, Durations.notNegative("period", period), uid, resourceVersion);
  }

  /**
   * Deletes only the object with this UID. If another object now has the name, the delete throws
   * {@link ConflictException}.
   */
  @CheckReturnValue
  public DeleteOptions ifUid(String uid) {
    return new DeleteOptions(propagation, gracePeriod, requireNonNull(uid, "uid"), resourceVersion);
  }

  /**
   * Deletes the object only if it has not changed. Otherwise the delete throws {@link
   * ConflictException}.
   *
   * @param version the {@code metadata.resourceVersion} that you last read
   */
  @CheckReturnValue
  public DeleteOptions ifResourceVersion(String version) {
    return new DeleteOptions(propagation, gracePeriod, uid, requireNonNull(version, "version"));
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public Propagation propagation() {
    return propagation;
  }

  /**
   * The UID that is a precondition, if any.
   *
   * @hidden
   */
  @Internal
  public Optional<String> uid() {
    return Optional.ofNullable(uid);
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public boolean hasPreconditions() {
    return uid != null || resourceVersion != null;
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public boolean isPropagationAlone() {
    return !hasPreconditions() && gracePeriod == null;
  }

  /**
   * The same options with another propagation.
   *
   * @hidden
   */
  @Internal
  public DeleteOptions with(Propagation other) {
    return new DeleteOptions(other, gracePeriod, uid, resourceVersion);
  }

  /** Without a UID, a repeat could hit a replacement; with a version, it would conflict falsely. */
  boolean isRepeatable() {
    return uid != null && resourceVersion == null;
  }

  /** Every option goes in the body: given one, the server ignores the query, dryRun included. */
  String toBody(boolean dryRun) {
    JsonObject body = new JsonObject();
    body.addProperty("apiVersion", "v1");
    body.addProperty("kind", "DeleteOptions");
    body.addProperty("propagationPolicy", propagation.policy);
    if (gracePeriod != null) {
      body.addProperty("gracePeriodSeconds", gracePeriod.plusNanos(999_999_999).toSeconds());
    }
    JsonObject preconditions = new JsonObject();
    preconditions.addProperty("uid", uid);
    preconditions.addProperty("resourceVersion", resourceVersion);
    preconditions.entrySet().removeIf(precondition -> precondition.getValue().isJsonNull());
    if (!preconditions.isEmpty()) {
      body.add("preconditions", preconditions);
    }
    if (dryRun) {
      body.add("dryRun", Models.toTree(List.of("All")));
    }
    return Json.write(body);
  }
}
