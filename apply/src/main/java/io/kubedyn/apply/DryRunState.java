package io.kubedyn.apply;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Identity;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a dry run would have created so far, which excuses the objects that the server refuses for
 * lack of it.
 */
final class DryRunState {
  private static final Pattern MISSING =
      Pattern.compile("\"([^\"]+)\" not found|no PriorityClass with name (\\S+) was found");

  private final Set<ObjectRef> created = ConcurrentHashMap.newKeySet();
  private final Set<Identity> recreated = ConcurrentHashMap.newKeySet();
  private final Map<String, ObjectRef> providers = new ConcurrentHashMap<>();

  void note(KubeObject object, Change change) {
    if (change.wasRecreated()) {
      recreated.add(Identity.of(change.ref()));
    }
    if (change.action() == Action.CREATED) {
      created.add(change.ref());
    }
    if (change.action() != Action.CREATED && change.action() != Action.CONFIGURED) {
      return;
    }
    if (object.gvk().groupKind().equals(Bundle.CRD)) {
      Json.objects(object.get("spec.versions").orElse(null)).stream()
          .filter(version -> Json.isTrue(version, "served"))
          .forEach(
              version ->
                  providers.put(
                      Json.text(version, "name") + "/" + Bundle.definedKind(object), change.ref()));
    }
    Bundle.aggregatedApiVersion(object)
        .ifPresent(apiVersion -> providers.put(apiVersion, change.ref()));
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
      Matcher missing = MISSING.matcher(((StatusException) failure).status().message());
      if (!missing.find()) {
        return Optional.empty();
      }
      String name = missing.group(1) == null ? missing.group(2) : missing.group(1);
      String text = ((StatusException) failure).status().message().toLowerCase(Locale.ROOT);
      return created.stream()
          .filter(
              ref ->
                  ref.name().equals(name)
                      && text.contains(ref.gvk().kind().toLowerCase(Locale.ROOT)))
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
