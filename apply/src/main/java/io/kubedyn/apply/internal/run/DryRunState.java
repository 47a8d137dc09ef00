package io.kubedyn.apply.internal.run;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.ServerMessages;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Identity;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What a dry run would have created so far, which excuses the objects that the server refuses for
 * lack of it.
 */
public final class DryRunState {

  private final Set<ObjectRef> created = ConcurrentHashMap.newKeySet();
  private final Set<Identity> recreated = ConcurrentHashMap.newKeySet();
  private final Map<String, ObjectRef> providers = new ConcurrentHashMap<>();

  void note(KubeObject object, Entry entry) {
    if (entry.is(Entry.Flag.RECREATED)) {
      recreated.add(Identity.of(entry.ref()));
    }
    if (entry.outcome() == Outcome.CREATED) {
      created.add(entry.ref());
    }
    if (entry.outcome() != Outcome.CREATED && entry.outcome() != Outcome.CONFIGURED) {
      return;
    }
    if (object.gvk().groupKind().equals(Bundle.CRD)) {
      Json.objects(object.get("spec.versions").orElse(null)).stream()
          .filter(version -> Json.isTrue(version, "served"))
          .forEach(
              version ->
                  providers.put(
                      Json.text(version, "name") + "/" + Bundle.definedKind(object), entry.ref()));
    }
    Bundle.aggregatedApiVersion(object)
        .ifPresent(apiVersion -> providers.put(apiVersion, entry.ref()));
  }

  boolean wouldRecreate(ObjectRef ref) {
    return recreated.contains(Identity.of(ref));
  }

  /** The CRD or APIService that would have been written for a kind. */
  Optional<ObjectRef> providerOf(GroupVersionKind gvk) {
    return Optional.ofNullable(
        providers.getOrDefault(
            gvk.version() + "/" + gvk.groupKind(), providers.get(gvk.apiVersion())));
  }

  /** What would have been there in a real run, and whose lack explains the failure. */
  Optional<ObjectRef> excuse(KubeObject object, KubeException failure) {
    if (failure instanceof NotFoundException || failure instanceof ForbiddenException) {
      String message = ((StatusException) failure).status().message();
      return created.stream()
          .filter(ref -> ServerMessages.lacks(message, ref.gvk().kind(), ref.name()))
          .filter(ref -> ref.namespace().isEmpty() || ref.namespace().equals(object.namespace()))
          .findFirst();
    }
    boolean bySchema =
        failure instanceof StatusException refusal
            && Set.of(400, 422, 500).contains(refusal.status().code());
    return bySchema || failure instanceof KindNotServedException
        ? providerOf(object.gvk())
        : Optional.empty();
  }
}
