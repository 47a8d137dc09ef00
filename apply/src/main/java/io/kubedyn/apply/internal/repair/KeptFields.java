package io.kubedyn.apply.internal.repair;

import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.fields.LocalApply;
import io.kubedyn.internal.fields.OwnedValue;
import io.kubedyn.internal.normalize.ServerDefaults;
import io.kubedyn.internal.order.Bundle;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Notices the fields that were dropped from the input and that did not end as in a fresh install.
 */
public final class KeptFields {
  private static final FieldPath REPLICAS = FieldPath.of("spec", "replicas");
  private static final FieldPath CLUSTER_IP = FieldPath.of("spec", "clusterIP");

  /** A fresh install would be given other values, and would be no better for it. */
  private static final Set<String> ALLOCATED =
      Set.of("clusterIP", "clusterIPs", "healthCheckNodePort", "nodePort");

  private KeptFields() {}

  /** The server would keep the Service headless and say nothing, so this says what it should. */
  public static void refuseIfHeadlessIsDropped(KubeObject desired, LocalApply apply) {
    if (desired.gvk().groupKind().equals("Service")
        && !desired.string("spec.type").equals(Optional.of("ExternalName"))
        && desired.get("spec.clusterIPs").isEmpty()
        && apply.dropped().stream()
            .anyMatch(
                field ->
                    Json.text(field.value).equals("None") && field.path().equals(CLUSTER_IP))) {
      String cause =
          "spec.clusterIP: field is immutable, so the Service would stay headless although None was dropped";
      throw new StatusException(
          "apply " + desired + ": " + cause, new ApiStatus(422, "Invalid", cause, List.of()));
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
   * A warning for each dropped field that the server has kept. One that merely has its default is
   * told apart by a dry run of a create, unless the default is a known one.
   */
  public static List<String> warnings(
      ResourceClient client, KubeObject desired, LocalApply apply, KubeObject after) {
    // Custom resources keep nothing, and these two kinds cannot be created under another name.
    if (!BuiltInKinds.isGroup(desired.gvk().group())
        || Set.of(Bundle.CRD, Bundle.API_SERVICE).contains(desired.gvk().groupKind())) {
      return List.of();
    }
    List<FieldPath> kept =
        apply.dropped().stream()
            .filter(
                field ->
                    !ALLOCATED.contains(field.name)
                        && Json.equal(field.value, after.get(field.path()).orElse(null))
                        && !isKnownDefault(field))
            .map(OwnedValue::path)
            .filter(path -> !path.startsWith(FieldPath.of("metadata")))
            .toList();
    if (kept.isEmpty()) {
      return List.of();
    }
    try {
      KubeObject fresh =
          client
              .dryRun()
              .withoutWarnings()
              .create(
                  Replacement.withoutAllocationsOf(after, desired)
                      .without("metadata.resourceVersion")
                      .withName("x" + UUID.randomUUID()));
      return kept.stream()
          .filter(path -> !Json.equal(fresh.get(path).orElse(null), after.get(path).orElse(null)))
          .map(
              path ->
                  "the server keeps "
                      + path
                      + ", which was dropped; set it explicitly, or delete the object and apply again")
          .toList();
    } catch (StatusException | UnavailableException e) {
      return kept.stream()
          .map(path -> path + " was dropped and still has its value, which may not be the default")
          .toList();
    }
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
