package io.kubedyn.kcp;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.apply.Amender;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.ResourceClient;
import java.util.Optional;
import javax.annotation.Nullable;

/** Gives each Workspace the annotation that says whose it is. */
final class OwnerAnnotation implements Amender {
  private static final String KEY = "experimental.tenancy.kcp.io/owner";

  private final Connection root;
  private @Nullable String caller;

  OwnerAnnotation(Connection root) {
    this.root = root;
  }

  @Override
  public KubeObject amend(KubeObject desired, Optional<KubeObject> live) {
    if (!desired.gvk().groupKind().equals(Kinds.WORKSPACE.gvk().groupKind())
        || desired.annotations().containsKey(KEY)) {
      return desired;
    }
    // Leaving out a live annotation would remove it, if an earlier apply had set it.
    String owner = live.isPresent() ? live.get().annotations().get(KEY) : caller();
    return owner == null ? desired : desired.withAnnotation(KEY, owner);
  }

  /** Concurrent applies share one review. A failure is not remembered. */
  private synchronized String caller() {
    if (caller == null) {
      GroupVersionKind gvk = Kinds.REVIEW.gvk();
      KubeObject question = KubeObject.of(gvk.apiVersion(), gvk.kind(), "caller");
      caller = owner(ResourceClient.of(root, Kinds.REVIEW).create(question));
    }
    return caller;
  }

  private static String owner(KubeObject review) {
    JsonObject owner = new JsonObject();
    owner.addProperty(
        "username",
        review
            .string("status.userInfo.username")
            .filter(name -> !name.isEmpty())
            .orElseThrow(
                () ->
                    new KubeException(
                        "the SelfSubjectReview in root names no user; set the annotation "
                            + KEY
                            + " yourself")));
    owner.add(
        "groups",
        review
            .get("status.userInfo.groups")
            .filter(JsonElement::isJsonArray)
            .orElseGet(JsonArray::new));
    return owner.toString();
  }
}
