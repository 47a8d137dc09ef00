package io.kubedyn.core;

import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** An entry of {@code metadata.ownerReferences}. */
public final class OwnerReference {
  private final JsonObject json;

  OwnerReference(JsonObject json) {
    this.json = json;
  }

  static KubeObject add(KubeObject object, KubeObject owner) {
    String uid =
        owner
            .uid()
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        owner
                            + " has no UID, so it cannot be an owner; use it as it was read from the server"));
    KubeObject placed =
        owner
            .namespace()
            .filter(unused -> object.namespace().isEmpty())
            .map(object::withNamespace)
            .orElse(object);
    if (owner.namespace().isPresent() && !owner.namespace().equals(placed.namespace())) {
      throw new InvalidInputException(
          owner
              + " cannot own "
              + object
              + " in another namespace: the garbage collector would delete it at once");
    }
    List<OwnerReference> others = object.ownerReferences();
    return others.stream().anyMatch(other -> other.uid().equals(uid))
        ? placed
        : placed.with(
            "metadata.ownerReferences",
            Stream.concat(
                    others.stream(),
                    Stream.of(
                        Map.of(
                            "apiVersion",
                            owner.apiVersion(),
                            "kind",
                            owner.kind(),
                            "name",
                            owner.name(),
                            "uid",
                            uid)))
                .toList());
  }

  /** The owner's group and version. */
  public String apiVersion() {
    return Json.text(json, "apiVersion");
  }

  /** The owner's kind. */
  public String kind() {
    return Json.text(json, "kind");
  }

  /** The owner's name. */
  public String name() {
    return Json.text(json, "name");
  }

  /** The owner's UID. */
  public String uid() {
    return Json.text(json, "uid");
  }

  /**
   * Whether this owner is the one that manages the object.
   *
   * @hidden
   */
  @Internal
  public boolean isController() {
    return Json.isTrue(json, "controller");
  }

  /**
   * The entry as Kubernetes spells it.
   *
   * @hidden
   */
  @Internal
  public String toJson() {
    return Json.write(json);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OwnerReference that && Json.equal(json, that.json);
  }

  @Override
  public int hashCode() {
    return uid().hashCode();
  }

  @Override
  public String toString() {
    return kind() + " " + name();
  }
}
