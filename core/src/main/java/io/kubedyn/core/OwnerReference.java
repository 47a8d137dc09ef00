package io.kubedyn.core;

import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import javax.annotation.Nullable;

/** An entry of {@code metadata.ownerReferences}. */
public final class OwnerReference {
  private final JsonObject json;

  OwnerReference(JsonObject json) {
    this.json = json;
  }

  public String apiVersion() {
    return Json.text(json, "apiVersion");
  }

  public String kind() {
    return Json.text(json, "kind");
  }

  public String name() {
    return Json.text(json, "name");
  }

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
