package io.kubedyn.internal.request;

import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.text.ServerMessages;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.core.rest.ResourceClient;

/**
 * Deletes one object on preconditions. Everything that deletes what it has read goes through here.
 */
public final class ConditionalDelete {
  private ConditionalDelete() {}

  /**
   * Deletes this very object. Another of its name is a conflict only by the caller's own
   * precondition.
   */
  public static DeleteOutcome byUid(
      ResourceClient client, KubeObject object, DeleteOptions options) {
    try {
      return client.delete(
          object.name(),
          options.uid().isPresent() ? options : object.uid().map(options::ifUid).orElse(options));
    } catch (ConflictException e) {
      if (options.hasPreconditions() || !ServerMessages.isOtherUid(e.status().message())) {
        throw e;
      }
      return DeleteOutcome.ABSENT;
    }
  }

  /**
   * Deletes the object only in the state in which it was read and judged.
   *
   * @throws ConflictException if it has changed or been replaced since
   */
  public static DeleteOutcome ifUnchanged(
      ResourceClient client, KubeObject object, DeleteOptions options) {
    return byUid(client, object, options.ifResourceVersion(object.resourceVersion().orElse("")));
  }
}
