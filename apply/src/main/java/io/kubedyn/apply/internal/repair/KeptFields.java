package io.kubedyn.apply.internal.repair;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.fields.LocalApply;
import io.kubedyn.internal.fields.LocalApply.Leftover;
import io.kubedyn.internal.fields.OwnedValue;
import io.kubedyn.internal.normalize.ServerDefaults;
import io.kubedyn.internal.order.Bundle;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Notices the fields that were dropped from the input and that did not end as in a fresh install.
 */
public final class KeptFields {
  private static final FieldPath REPLICAS = FieldPath.of("spec", "replicas");
  private static final FieldPath CLUSTER_IP = FieldPath.of("spec", "clusterIP");

  /** A fresh install would be given other values, and would be no better for it. */
  private static final Set<String> ALLOCATED =
      Set.of("clusterIP", "clusterIPs", "healthCheckNodePort", "nodePort");

  /** The kinds in which the server is known to keep fields that an update leaves out. */
  private static final Set<String> KEEPING =
      Set.of("PersistentVolume", "PersistentVolumeClaim", "Pod", "Service");

  /** The managers that stand for a command which someone once ran, and so never give a field up. */
  private static final Pattern ONE_OFF = Pattern.compile("kubectl-.*|before-first-apply");

  private KeptFields() {}

  /**
   * The dropped fields that stay only because an earlier command, such as {@code kubectl create},
   * wrote the same value.
   *
   * @param checked the live object, with null for the fields that are left to others
   */
  public static List<Leftover> heldByOneOffWriters(LocalApply apply, KubeObject checked) {
    return apply.leftovers().stream()
        .flatMap(leftover -> leftover.value().sharedParts())
        .filter(
            field ->
                field.others().stream().allMatch(ONE_OFF.asMatchPredicate())
                    && !isKnownDefault(field)
                    && !field.path().equals(REPLICAS)
                    && !ALLOCATED.contains(field.name)
                    && checked
                        .get(field.path())
                        .filter(value -> !value.isJsonNull() && !Json.isEmpty(value))
                        .isPresent())
        .map(field -> new Leftover(field, new JsonObject(), Set.of()))
        .toList();
  }

  /** What a fresh install has in fields that an apply would leave as they are. */
  public static Map<FieldPath, JsonElement> resets(KubeObject desired, LocalApply apply) {
    Map<FieldPath, JsonElement> resets = new LinkedHashMap<>();
    if (!BuiltInKinds.isGroup(desired.gvk().group())) {
      apply.nulled().forEach(field -> resets.put(field, JsonNull.INSTANCE));
    }
    if (desired.gvk().groupKind().equals("Service")
        && !desired.string("spec.type").equals(Optional.of("ExternalName"))) {
      boolean anyFamily =
          desired.string("spec.clusterIP").equals(Optional.of("None"))
              && Json.isEmpty(desired.get("spec.selector").orElse(null));
      JsonPrimitive policy = new JsonPrimitive(anyFamily ? "RequireDualStack" : "SingleStack");
      apply.dropped().stream()
          .filter(field -> field.name.equals("ipFamilyPolicy") && !policy.equals(field.value))
          .forEach(field -> resets.put(field.path(), policy));
    }
    return resets;
  }

  /** Whether it is worth a dry run to find out that the server would keep a dropped field. */
  public static boolean mayKeep(KubeObject desired, LocalApply apply) {
    return KEEPING.contains(desired.gvk().groupKind()) && dropped(apply).findAny().isPresent();
  }

  private static Stream<OwnedValue> dropped(LocalApply apply) {
    return apply.dropped().stream()
        .filter(
            field ->
                !ALLOCATED.contains(field.name)
                    && !isKnownDefault(field)
                    && !field.path().startsWith(FieldPath.of("metadata")));
  }

  private static StatusException immutable(KubeObject desired, String cause) {
    return new StatusException(
        "apply " + desired + ": " + cause, new ApiStatus(422, "Invalid", cause, List.of()));
  }

  /** The server would keep the Service headless and say nothing, so this says what it should. */
  public static void refuseIfHeadlessIsDropped(KubeObject desired, LocalApply apply) {
    if (desired.gvk().groupKind().equals("Service")
        && !desired.string("spec.type").equals(Optional.of("ExternalName"))
        && desired.get("spec.clusterIPs").isEmpty()
        && apply.dropped().stream()
            .anyMatch(
                field ->
                    Json.text(field.value).equals("None") && field.path().equals(CLUSTER_IP))) {
      throw immutable(
          desired,
          "spec.clusterIP: field is immutable, so the Service would stay headless although None was dropped");
    }
  }

  /** A warning if dropping the number of replicas has changed it. */
  public static Optional<String> replicasWarning(LocalApply apply, KubeObject after) {
    return apply.dropped().stream()
        .filter(
            field ->
                field.path().equals(REPLICAS)
                    && !Json.equal(field.value, after.get(REPLICAS).orElse(null)))
        .findFirst()
        .map(
            field ->
                "dropping spec.replicas changes it from "
                    + field.value
                    + " to "
                    + after.get(REPLICAS).map(String::valueOf).orElse("nothing")
                    + "; to keep the number, use leaveToOthers for spec.replicas");
  }

  /**
   * Throws if the server has kept a dropped field. One that merely has its default is told apart by
   * a dry run of a create, unless the default is a known one.
   */
  public static void refuseIfKept(
      ResourceClient client, KubeObject desired, LocalApply apply, KubeObject after) {
    // Custom resources keep nothing, and these two kinds cannot be created under another name.
    if (!BuiltInKinds.isGroup(desired.gvk().group())
        || Set.of(Bundle.CRD, Bundle.API_SERVICE).contains(desired.gvk().groupKind())) {
      return;
    }
    List<FieldPath> kept =
        dropped(apply)
            .filter(field -> Json.equal(field.value, after.get(field.path()).orElse(null)))
            .map(OwnedValue::path)
            .toList();
    if (kept.isEmpty()) {
      return;
    }
    KubeObject fresh;
    try {
      fresh =
          client
              .dryRun()
              .withoutWarnings()
              .create(
                  Replacement.withoutAllocationsOf(after, desired)
                      .without("metadata.resourceVersion")
                      .withName("x" + UUID.randomUUID()));
    } catch (StatusException | UnavailableException e) {
      if (KEEPING.contains(desired.gvk().groupKind())) {
        throw new KubeException(
            desired
                + ": "
                + kept.get(0)
                + " was dropped and would still have its value, which may not be the default; set it explicitly",
            e);
      }
      return; // The other kinds give a missing field its default at every write.
    }
    kept.stream()
        .filter(path -> !Json.equal(fresh.get(path).orElse(null), after.get(path).orElse(null)))
        .findFirst()
        .ifPresent(
            path -> {
              throw immutable(
                  desired,
                  path
                      + ": field is immutable, so the server keeps it although it was dropped; set it explicitly");
            });
  }

  private static boolean isKnownDefault(OwnedValue field) {
    String parent =
        field
            .path()
            .parent()
            .map(path -> path.toString().replaceAll("\\[[^]]*]|.*\\.", ""))
            .orElse("");
    return field.value != null && new ServerDefaults.BuiltIn(parent).adds(field.name, field.value);
  }
}
