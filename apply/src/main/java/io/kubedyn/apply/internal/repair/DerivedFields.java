package io.kubedyn.apply.internal.repair;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.internal.fields.LocalApply;
import io.kubedyn.internal.fields.LocalApply.Leftover;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the fields that the server once derived from another, and does not derive again when that
 * one changes.
 */
public final class DerivedFields {
  /** What an autoscaler's settings become in its other API version. */
  private static final Pattern CONVERTED =
      Pattern.compile(
          "(autoscaling\\.alpha\\.kubernetes\\.io/)?(metrics|behavior)|targetCPUUtilizationPercentage");

  private DerivedFields() {}

  /**
   * The leftovers that nobody owns, and that a fresh install would not have.
   *
   * @param changedVersion whether we last applied in another API version, where our fields had
   *     other paths
   */
  public static List<Leftover> stale(LocalApply apply, KubeObject desired, boolean changedVersion) {
    GroupVersionKind gvk = desired.gvk();
    // A Pod's are immutable, and admission fills them in.
    if (!BuiltInKinds.isGroup(gvk.group()) || gvk.kind().equals("Pod")) {
      return List.of();
    }
    return apply.leftovers().stream()
        .flatMap(
            leftover ->
                changedVersion && leftover.value().name.equals("annotations")
                    ? leftover.parts().stream()
                    : Stream.of(leftover))
        .filter(
            leftover ->
                leftover.value().others().isEmpty()
                    && leftover.value().hasOwnPath()
                    && (isStale(leftover, desired)
                        || (changedVersion && CONVERTED.matcher(leftover.value().name).matches())))
        .toList();
  }

  private static boolean isStale(Leftover leftover, KubeObject desired) {
    JsonObject asked = leftover.siblings();
    Set<String> changed = leftover.changedSiblings();
    JsonElement value = leftover.value().value;
    return switch (leftover.value().name) {
      case "serviceAccount" ->
          changed.contains("serviceAccountName")
              && Json.text(asked, "serviceAccountName").isEmpty();
      case "serviceAccountName" ->
          changed.contains("serviceAccount")
              && !Json.text(value).equals(Json.text(asked, "serviceAccount"));
      case "imagePullPolicy" ->
          changed.contains("image")
              && !Json.text(value).equals(pullPolicyOf(Json.text(asked, "image")));
      case "policyTypes" ->
          changed.contains("egress")
              && Json.strings(value).contains("Egress") == Json.isEmpty(asked.get("egress"));
      case "nodePort" ->
          desired.string("spec.allocateLoadBalancerNodePorts").equals(Optional.of("false"));
      case "completions" ->
          changed.contains("parallelism") && Json.integer(asked, "parallelism").orElse(1) > 1;
      // Only a StatefulSet that names no type gets settings for a rolling update.
      case "rollingUpdate" ->
          changed.contains("type")
              && asked.has("type")
              && (desired.kind().equals("StatefulSet")
                  || !Json.text(asked, "type").equals("RollingUpdate"));
      default -> false;
    };
  }

  private static String pullPolicyOf(String image) {
    String[] nameAndDigest = image.split("@", 2);
    String name = nameAndDigest[0].substring(nameAndDigest[0].lastIndexOf('/') + 1);
    return name.endsWith(":latest") || (!name.contains(":") && nameAndDigest.length == 1)
        ? "Always"
        : "IfNotPresent";
  }
}
