package io.kubedyn.apply.internal.write;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.StatusCondition;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.schema.CrdSchemas;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What the change of a CRD needs because of the objects that are stored under it. For one call. */
final class CrdUpgrade {
  /**
   * How long each API server is given to load a CRD. Kubernetes allows the same before it
   * establishes one.
   */
  private static final Duration LOAD_TIME = Duration.ofSeconds(5);

  private final WriteContext context;
  private final WriteRules rules;
  private final Map<Identity, KubeObject> input = new HashMap<>();

  /** The stored states whose change has been found safe. */
  private final Set<String> checked = ConcurrentHashMap.newKeySet();

  CrdUpgrade(WriteContext context, WriteRules rules) {
    this.context = context;
    this.rules = rules;
    context
        .bundle()
        .objects()
        .forEach(
            object -> {
              input.put(Identity.of(object.ref()), object);
              input.putIfAbsent(
                  new Identity(
                      object.gvk().groupKind(),
                      object.namespace().orElse(rules.namespace()),
                      object.name()),
                  object);
            });
  }

  /**
   * Throws if the change would erase a field that a live object holds. It lists the objects only if
   * the schema loses something.
   */
  void refuseDataLoss(KubeObject desired, KubeObject live) {
    String state = live.uid().orElse("") + " " + live.generation().orElse(0);
    if (rules.protection().allowDataLoss() || checked.contains(state)) {
      return;
    }
    boolean converts = desired.string("spec.conversion.strategy").equals(Optional.of("Webhook"));
    for (JsonObject version : CrdSchemas.versions(live)) {
      String name = Json.text(version, "name");
      Set<String> successors = new HashSet<>();
      if (Json.isTrue(CrdSchemas.version(desired, name), "served")) {
        successors.add(name);
      }
      if (!converts && Json.isTrue(version, "storage")) {
        successors.add(CrdSchemas.storageVersion(desired));
      }
      for (String successor : successors) {
        refuseDataLoss(
            desired,
            live,
            Json.isTrue(version, "served") ? name : servedVersion(live),
            CrdSchemas.schema(live, name),
            CrdSchemas.schema(desired, successor));
      }
    }
    checked.add(state);
  }

  /**
   * The versions that objects may be stored in, and that the input drops. The server refuses such a
   * change.
   */
  static List<String> droppedStoredVersions(KubeObject desired, KubeObject live) {
    return Json.strings(live.get("status.storedVersions").orElse(null)).stream()
        .filter(version -> CrdSchemas.version(desired, version).isEmpty())
        .toList();
  }

  /**
   * Has every object stored in the input's storage version, and then takes the others off the CRD's
   * record. Each step can be repeated.
   *
   * @param apply changes the CRD
   * @return the CRD as it is then
   */
  KubeObject migrate(
      ResourceClient crds, KubeObject desired, KubeObject live, UnaryOperator<KubeObject> apply) {
    String storage = CrdSchemas.storageVersion(desired);
    List<JsonObject> versions = new ArrayList<>(CrdSchemas.versions(desired));
    for (String dropped : droppedStoredVersions(desired, live)) {
      JsonObject kept = CrdSchemas.version(live, dropped).deepCopy();
      kept.addProperty("storage", false);
      versions.add(kept);
    }
    KubeObject interim =
        CrdSchemas.storageVersion(live).equals(storage)
            ? live
            : apply.apply(desired.with("spec.versions", versions));
    context.waiting().accept("rewriting the objects of " + live.name() + " in version " + storage);
    // Also if an earlier run changed it: a server that has not loaded the change would store the
    // old version again.
    context.cluster().connection().operations().pause("migrate " + live.name(), LOAD_TIME);
    ResourceClient objects = objectsOf(interim, servedVersion(interim));
    context
        .cluster()
        .connection()
        .operations()
        .forEach(
            objects.metadataOnly().stream().map(KubeObject::ref).toList(),
            ref -> {
              try {
                objects
                    .beside(ref)
                    .beforeEachWrite(context.inventory()::beforeWrite)
                    .patch(ref.name(), Patch.merge("{}"));
              } catch (NotFoundException gone) {
                // Nothing is left of it to migrate.
              }
            });
    return Edits.untilWritten(
        context.cluster().connection(),
        crds.subresource("status"),
        live.name(),
        crd -> {
          if (!crd.generation().equals(interim.generation())) {
            throw ConflictException.refused(
                live + " was changed while its objects were rewritten; apply again");
          }
          return crd.with("status.storedVersions", List.of(storage));
        });
  }

  private void refuseDataLoss(
      KubeObject desired, KubeObject live, String version, JsonElement before, JsonElement after) {
    boolean established =
        StatusCondition.of(live).stream()
            .anyMatch(condition -> condition.is("Established", "True"));
    if (!established || !CrdSchemas.mayErase(before, after)) {
      return;
    }
    Optional<String> loss;
    try {
      loss =
          objectsOf(live, version).stream()
              .flatMap(
                  object ->
                      CrdSchemas.erased(object, before, after).stream()
                          .filter(field -> !isDroppedByInput(object, field))
                          .map(field -> "would erase " + field + " of " + object.ref()))
              .findFirst();
    } catch (StatusException | UnavailableException | KindNotServedException e) {
      loss =
          Optional.of(
              "drops fields, and it is not known whether live objects hold them: "
                  + e.getMessage());
    }
    if (loss.isPresent()) {
      throw new InvalidInputException(
          desired
              + ": its new schema "
              + loss.get()
              + "; keep the newer CRD, remove the field from the objects, or use allowDataLoss()");
    }
  }

  /** Whether the same input removes the field from its object anyway. */
  private boolean isDroppedByInput(KubeObject live, FieldPath field) {
    KubeObject desired = input.get(Identity.of(live.ref()));
    return desired != null
        && desired.get(field).isEmpty()
        && ManagedFields.isOwnedOnlyBy(live, field, rules.fieldManager());
  }

  private static String servedVersion(KubeObject crd) {
    return Stream.concat(
            Stream.of(CrdSchemas.version(crd, CrdSchemas.storageVersion(crd))),
            CrdSchemas.versions(crd).stream())
        .filter(version -> Json.isTrue(version, "served"))
        .map(version -> Json.text(version, "name"))
        .findFirst()
        .orElse(CrdSchemas.storageVersion(crd));
  }

  private ResourceClient objectsOf(KubeObject crd, String version) {
    GroupVersionKind gvk =
        GroupVersionKind.of(
            crd.string("spec.group").orElse(""), version, crd.string("spec.names.kind").orElse(""));
    String plural = crd.string("spec.names.plural").orElse("");
    return ResourceClient.of(
            context.cluster().connection(),
            crd.string("spec.scope").equals(Optional.of("Cluster"))
                ? ResourceType.clusterScoped(gvk, plural)
                : ResourceType.namespaced(gvk, plural))
        .inAllNamespaces()
        .withoutWarnings();
  }
}
