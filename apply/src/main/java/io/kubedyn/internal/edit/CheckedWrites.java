package io.kubedyn.internal.edit;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.retry.Races;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/**
 * The writes of a handle on one object. None reaches a replacement of that object, and none loses a
 * change to the {@link StatusSplit} in silence.
 */
public final class CheckedWrites {
  private final Connection connection;
  private final ResourceClient client;
  private final String name;
  private final StatusSplit split;

  /** Null for a handle on whatever has the name. */
  @Nullable private final String uid;

  public CheckedWrites(
      Connection connection, ResourceClient client, String name, @Nullable String uid) {
    this.connection = connection;
    this.client = client;
    this.name = name;
    this.uid = uid;
    this.split = StatusSplit.of(client);
  }

  /** Fails if an object has another UID than the handle. */
  public KubeObject requireSame(KubeObject object) {
    requireUid(object.uid().orElse(""));
    return object;
  }

  /** The write carries the version that was read, which no replacement has. */
  public KubeObject edit(UnaryOperator<KubeObject> change) {
    return Edits.untilWritten(connection, client, name, live -> change.apply(requireSame(live)));
  }

  /** An object that was made from a model keeps the live fields that the model lacks. */
  public KubeObject update(KubeObject given) {
    KubeObject object = given.mappedBy(connection.models());
    Class<?> model = object.model().orElse(null);
    if (model == null) {
      return replace(object);
    }
    Supplier<KubeObject> attempt =
        () ->
            replace(
                client
                    .beside(object.ref())
                    .get(name)
                    .map(this::requireSame)
                    // Otherwise the write is about to conflict.
                    .filter(
                        live ->
                            (object.resourceVersion().isEmpty()
                                    || object.resourceVersion().equals(live.resourceVersion()))
                                && (object.uid().isEmpty() || object.uid().equals(live.uid())))
                    .map(live -> Edits.withUnknownFields(object, live, model))
                    .orElse(object));
    // A conflict over the caller's own version or UID would never end.
    boolean isPinned =
        object.resourceVersion().isPresent()
            || object
                .uid()
                .or(() -> Optional.ofNullable(uid))
                .filter(
                    own ->
                        !client
                            .beside(object.ref())
                            .get(name)
                            .flatMap(KubeObject::uid)
                            .equals(Optional.of(own)))
                .isPresent();
    return isPinned ? attempt.get() : Races.retry(connection, attempt);
  }

  /** The server takes the UID in an update as a precondition, on subresources too. */
  private KubeObject replace(KubeObject object) {
    KubeObject pinned = uid == null ? object : requireSame(object).with("metadata.uid", uid);
    return checked(
        object.toJsonTree(),
        client.beside(object.ref()),
        dry -> dry.update(pinned),
        () -> client.update(pinned));
  }

  /** An Eviction takes the UID as a precondition, and the others take it in their metadata. */
  public KubeObject post(KubeObject body) {
    String field =
        body.kind().equals("Eviction") ? "deleteOptions.preconditions.uid" : "metadata.uid";
    return client.create(uid == null ? body : body.with(field, uid));
  }

  public KubeObject patch(Patch given) {
    Patch patch = given.mappedBy(connection.models());
    JsonElement content = patch.content();
    if (content instanceof JsonArray operations) {
      split.checkOperations(toString(), operations);
      return checked(
          StatusSplit.metadataIn(operations),
          client,
          this::emptyPatch,
          () -> send(patch, tested(operations)));
    }
    JsonObject body = content.getAsJsonObject();
    requireUid(Json.text(body, "metadata", "uid"));
    return checked(body, client, this::emptyPatch, () -> merge(patch, body));
  }

  private KubeObject merge(Patch patch, JsonObject body) {
    if (uid == null) {
      return client.patch(name, patch).object();
    }
    JsonObject pinned = withMetadata(body, "uid", uid);
    if (client.subresourceName().isEmpty()) {
      return send(patch, pinned);
    }
    // A subresource may ignore the UID in a patch, as a custom resource's status does. It does
    // check the version.
    if (!Json.text(body, "metadata", "resourceVersion").isEmpty()) {
      read(client, this::emptyPatch).ifPresent(this::requireSame);
      return send(patch, pinned);
    }
    return Races.retry(
        connection,
        () -> {
          KubeObject live =
              requireSame(
                  read(client, this::emptyPatch)
                      .orElseThrow(() -> Edits.notFound("patch", client, name)));
          return send(
              patch, withMetadata(pinned, "resourceVersion", live.resourceVersion().orElse("")));
        });
  }

  private JsonArray tested(JsonArray operations) {
    JsonArray all = new JsonArray();
    if (uid != null) {
      JsonObject test = new JsonObject();
      test.addProperty("op", "test");
      test.addProperty("path", "/metadata/uid");
      test.addProperty("value", uid);
      all.add(test);
    }
    all.addAll(operations);
    return all;
  }

  /** Costs a read if the body holds something that the server may drop. */
  private KubeObject checked(
      JsonObject body,
      ResourceClient reader,
      Function<ResourceClient, KubeObject> dryWrite,
      Supplier<KubeObject> write) {
    String version = Json.text(body, "metadata", "resourceVersion");
    // A body that was read and lost its version may differ only because it is old.
    boolean comparable =
        !version.isEmpty()
            || (Json.text(body, "metadata", "uid").isEmpty()
                && Json.text(body, "metadata", "creationTimestamp").isEmpty());
    try {
      Optional<KubeObject> before =
          (comparable && split.concerns(body)
                  ? read(reader, dryWrite)
                  : Optional.<KubeObject>empty())
              .map(this::requireSame)
              // With another version, the write is about to conflict.
              .filter(
                  live -> version.isEmpty() || live.resourceVersion().equals(Optional.of(version)));
      before.ifPresent(live -> split.checkBody(body, live));
      KubeObject stored = write.get();
      before.ifPresent(live -> split.checkMetadataStored(body, live, stored));
      return stored;
    } catch (StatusException e) {
      throw explained(e);
    }
  }

  /** The server refuses a wrong UID in a patch as invalid, and for a JSON patch names no cause. */
  private StatusException explained(StatusException refusal) {
    if (uid == null || refusal.status().code() != 422) {
      return refusal;
    }
    try {
      boolean replaced =
          refusal.status().causes().stream().anyMatch(cause -> cause.field().equals("metadata.uid"))
              || (refusal.status().causes().isEmpty()
                  && read(client, this::emptyPatch)
                      .flatMap(KubeObject::uid)
                      .filter(live -> !live.equals(uid))
                      .isPresent());
      return replaced ? replaced() : refusal;
    } catch (StatusException unknown) {
      return refusal;
    }
  }

  /** One who may write and not get can still see the object, in the answer to a dry run. */
  private Optional<KubeObject> read(
      ResourceClient reader, Function<ResourceClient, KubeObject> dryWrite) {
    try {
      return reader.get(name);
    } catch (ForbiddenException e) {
      try {
        return Optional.of(dryWrite.apply(reader.dryRun()));
      } catch (NotFoundException absent) {
        return Optional.empty();
      }
    }
  }

  private KubeObject emptyPatch(ResourceClient dryRun) {
    return dryRun.patch(name, Patch.merge("{}")).object();
  }

  private KubeObject send(Patch form, JsonElement content) {
    return client.patch(name, form.withContent(content)).object();
  }

  private static JsonObject withMetadata(JsonObject body, String field, String value) {
    JsonObject copy = body.deepCopy();
    JsonObject metadata =
        copy.get("metadata") instanceof JsonObject given ? given : new JsonObject();
    metadata.addProperty(field, value);
    copy.add("metadata", metadata);
    return copy;
  }

  private void requireUid(String other) {
    if (uid != null && !other.isEmpty() && !other.equals(uid)) {
      throw replaced();
    }
  }

  private ConflictException replaced() {
    String message =
        this
            + " is no longer the object with UID "
            + uid
            + ", so nothing was written; to write to whatever has the name, use a handle by name";
    return ConflictException.refused(message);
  }

  @Override
  public String toString() {
    return name + " among " + client;
  }
}
