package io.kubedyn.apply.internal.write;

import com.google.gson.JsonObject;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.Propagation;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.owners.OwnershipSnapshot;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.normalize.ServerSetFields;
import io.kubedyn.internal.request.ConditionalDelete;
import io.kubedyn.internal.request.NamedReads;
import io.kubedyn.internal.retry.Races;
import io.kubedyn.internal.retry.TransientFailure;
import io.kubedyn.internal.store.StateSecrets;
import io.kubedyn.wait.Conditions;
import io.kubernetes.client.custom.Quantity;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/**
 * Grows a StatefulSet's claims with its claim templates. Kubernetes allows no change to those, so
 * the StatefulSet is deleted without its pods and claims, and created again as it was but for the
 * sizes. It then adopts its pods.
 */
public final class ClaimGrowth {
  private static final String TEMPLATES = "spec.volumeClaimTemplates";
  private static final String SIZE = "spec.resources.requests.storage";
  private static final Duration LONGEST_DELETION = Duration.ofMinutes(1);
  private static final ResourceType CLAIMS =
      ResourceType.namespaced(
          GroupVersionKind.of("v1", "PersistentVolumeClaim"), "persistentvolumeclaims");

  /** The dependents that the StatefulSet's controller takes back by itself. */
  private static final Set<String> ADOPTED =
      Set.of("Pod", "ControllerRevision.apps", "PersistentVolumeClaim");

  private final WriteContext context;
  private final Cluster cluster;
  private final WriteRules rules;

  /** The StatefulSet, for as long as it does not exist. */
  private final StateSecrets saved;

  ClaimGrowth(WriteContext context, WriteRules rules) {
    this.context = context;
    this.cluster = context.cluster();
    this.rules = rules;
    this.saved =
        new StateSecrets(
            cluster.connection(), "growth", rules.namespace(), context.inventory()::beforeWrite);
  }

  /**
   * The templates whose size in {@code desired} compares so with the live one: 1 for larger, -1 for
   * smaller.
   */
  static Map<String, String> sizesThatDiffer(KubeObject desired, KubeObject live, int sign) {
    Map<String, String> before = sizes(live);
    Map<String, String> differing = sizes(desired);
    differing
        .entrySet()
        .removeIf(
            size ->
                !before.containsKey(size.getKey())
                    || Integer.signum(compare(size.getValue(), before.get(size.getKey()))) != sign);
    return differing;
  }

  /** The live sizes of the templates that would shrink. */
  static Map<String, String> liveSizesAbove(KubeObject desired, KubeObject live) {
    Map<String, String> sizes = sizes(live);
    sizes.keySet().retainAll(sizesThatDiffer(desired, live, -1).keySet());
    return sizes;
  }

  /** With the live sizes in the templates that would grow, or shrink. */
  static KubeObject withLiveSizes(KubeObject desired, KubeObject live, int sign) {
    Map<String, String> sizes = sizes(live);
    sizes.keySet().retainAll(sizesThatDiffer(desired, live, sign).keySet());
    return withSizes(desired, sizes);
  }

  /** A claim cannot shrink, so a rollback leaves the templates that have grown. */
  static KubeObject withoutShrinking(KubeObject desired, Optional<KubeObject> live) {
    return live.map(found -> withLiveSizes(desired, found, -1)).orElse(desired);
  }

  /** Checks that every claim can grow, and returns the line for the report. */
  String check(KubeObject desired, KubeObject live) {
    if (!live.finalizers().isEmpty()) {
      throw new InvalidInputException(
          "cannot grow the claims of "
              + desired
              + ": it must be created again, which would run its finalizers "
              + String.join(", ", live.finalizers()));
    }
    Map<String, String> sizes = sizesThatDiffer(desired, live, 1);
    int count = growClaims(claims(live).dryRun(), live, sizes);
    return "grew "
        + count
        + (count == 1 ? " claim" : " claims")
        + " to "
        + String.join(", ", sizes.values());
  }

  /** Returns the new StatefulSet. */
  KubeObject grow(ResourceClient client, KubeObject desired, KubeObject live) {
    Map<String, String> sizes = sizesThatDiffer(desired, live, 1);
    List<KubeObject> dependents =
        new OwnershipSnapshot(cluster, List.of(live.ref()), Set.of())
            .found().stream()
                .flatMap(found -> found.objects().stream())
                .filter(
                    object ->
                        !ADOPTED.contains(object.gvk().groupKind())
                            && object.ownerReferences().stream()
                                .anyMatch(owner -> live.uid().equals(Optional.of(owner.uid()))))
                .toList();
    KubeObject successor =
        Races.retry(
            cluster.connection(),
            () -> {
              KubeObject last =
                  NamedReads.again(client, live)
                      .orElseThrow(
                          () ->
                              new TransientFailure(
                                  live.ref().toString(),
                                  desired + " was deleted while it was applied",
                                  null));
              KubeObject next = successor(last, sizes);
              saved.save(next);
              var unused = growClaims(claims(live), live, sizes);
              ConditionalDelete.ifUnchanged(client, last, DeleteOptions.of(Propagation.ORPHAN));
              return next;
            });
    cluster.waiter().await(live, Conditions.deleted(), LONGEST_DELETION);
    KubeObject created = create(client, successor);
    dependents.forEach(
        dependent ->
            Races.retry(
                cluster.connection(),
                () -> {
                  ResourceClient its =
                      cluster.client(dependent.ref()).fieldManager(rules.fieldManager());
                  return NamedReads.again(its, dependent)
                      .map(now -> Edits.write(its, now, now.withOwner(created)));
                }));
    return created;
  }

  /** Creates an absent StatefulSet again, if a run died after it had deleted it. */
  Optional<KubeObject> resume(ResourceClient client, KubeObject desired) {
    try {
      return context.isDryRun() || sizes(desired).isEmpty()
          ? Optional.empty()
          : saved
              .find(desired.ref())
              .filter(
                  old ->
                      Json.equal(
                          old.get("spec.selector").orElse(null),
                          desired.get("spec.selector").orElse(null)))
              .map(old -> create(client, old));
    } catch (ForbiddenException e) {
      return Optional.empty(); // Then none was saved either.
    }
  }

  private KubeObject create(ResourceClient client, KubeObject successor) {
    KubeObject created = client.create(successor);
    // The old one may have made another claim before it went.
    var unused = growClaims(claims(created), created, sizes(created));
    saved.delete(created.ref());
    return created;
  }

  /** With all that other managers wrote, and their ownership, so that no pod is replaced. */
  private static KubeObject successor(KubeObject live, Map<String, String> sizes) {
    return withSizes(ServerSetFields.withoutServerFields(live).without("status"), sizes)
        .with("metadata.managedFields", live.get("metadata.managedFields").orElse(null));
  }

  /** Also those of replicas that were scaled away. Returns how many were too small. */
  private int growClaims(ResourceClient claims, KubeObject set, Map<String, String> sizes) {
    int grown = 0;
    for (KubeObject claim : claims.list().items()) {
      for (Map.Entry<String, String> size : sizes.entrySet()) {
        if (claim.name().matches(Pattern.quote(size.getKey() + "-" + set.name() + "-") + "\\d+")
            && compare(size.getValue(), claim.string(SIZE).orElseThrow()) > 0) {
          try {
            claims.patch(
                claim.name(),
                Patch.merge(
                    Map.of(
                        "spec",
                        Map.of(
                            "resources", Map.of("requests", Map.of("storage", size.getValue()))))));
          } catch (StatusException e) {
            throw Failures.reworded(
                e, "cannot grow the claims of " + set.ref() + ": " + e.getMessage());
          }
          grown++;
        }
      }
    }
    return grown;
  }

  private ResourceClient claims(KubeObject set) {
    return ResourceClient.of(cluster.connection(), CLAIMS)
        .beside(set.ref())
        .fieldManager(rules.fieldManager())
        .beforeEachWrite(context.inventory()::beforeWrite);
  }

  private static Map<String, String> sizes(KubeObject object) {
    Map<String, String> sizes = new LinkedHashMap<>();
    if (object.gvk().groupKind().equals("StatefulSet.apps")) {
      Json.objects(object.get(TEMPLATES).orElse(null))
          .forEach(
              template ->
                  sizes.put(
                      Json.text(template, "metadata", "name"),
                      Json.text(template, SIZE.split("\\.", -1))));
    }
    sizes.values().removeIf(String::isEmpty);
    return sizes;
  }

  private static KubeObject withSizes(KubeObject set, Map<String, String> sizes) {
    KubeObject result = set;
    List<JsonObject> templates =
        sizes.isEmpty() ? List.of() : Json.objects(set.get(TEMPLATES).orElse(null));
    for (int i = 0; i < templates.size(); i++) {
      String size = sizes.get(Json.text(templates.get(i), "metadata", "name"));
      result = size == null ? result : result.with(TEMPLATES + "[" + i + "]." + SIZE, size);
    }
    return result;
  }

  private static int compare(String size, @Nullable String other) {
    try {
      return other == null
          ? 0
          : new Quantity(size).getNumber().compareTo(new Quantity(other).getNumber());
    } catch (RuntimeException malformed) {
      return 0; // The server says what is wrong with it.
    }
  }
}
