package io.kubedyn.apply.internal.write;

import io.kubedyn.apply.internal.repair.RefusedNulls;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.PatchResult;
import io.kubedyn.core.rest.ResourceClient;

/** The request that applies one object. */
final class ServerSideApply {
  private ServerSideApply() {}

  static Entries.Written send(
      ResourceClient client, KubeObject object, String manager, boolean force) {
    Patch patch = Patch.apply(object, manager);
    PatchResult result;
    try {
      result = client.patch(object.name(), force ? patch.force() : patch);
    } catch (StatusException refusal) {
      KubeObject withoutNulls = RefusedNulls.without(object, refusal.status());
      if (withoutNulls.equals(object)) {
        throw refusal;
      }
      return send(client, withoutNulls, manager, force);
    }
    LiveState.refuseIfBeingDeleted(object, result.object());
    return new Entries.Written(result.object(), result.wasCreated(), result.warnings());
  }
}
