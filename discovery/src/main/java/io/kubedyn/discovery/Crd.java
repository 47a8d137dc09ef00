package io.kubedyn.discovery;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.StatusCondition;
import java.util.List;

/**
 * What matters of a CustomResourceDefinition to one who waits for its kind.
 *
 * @param refusal why the server does not accept its names; empty if it has not refused them
 */
record Crd(
    String name,
    String group,
    TypeNames names,
    List<String> servedVersions,
    boolean established,
    boolean beingDeleted,
    String refusal) {

  static Crd of(JsonObject json) {
    boolean established = false;
    String refusal = "";
    for (StatusCondition condition : StatusCondition.in(json.get("status"))) {
      established |= condition.is("Established", "True");
      if (condition.is("NamesAccepted", "False")) {
        refusal = condition.message() + " (" + condition.reason() + ")";
      }
    }
    JsonElement names = Json.at(json, "spec", "names");
    return new Crd(
        Json.text(json, "metadata", "name"),
        Json.text(json, "spec", "group"),
        new TypeNames(
            Json.text(names, "kind"),
            Json.text(names, "plural"),
            Json.text(names, "singular"),
            Json.strings(names, "shortNames")),
        Json.objects(json, "spec", "versions").stream()
            .filter(version -> Json.isTrue(version, "served"))
            .map(version -> Json.text(version, "name"))
            .toList(),
        established,
        Json.at(json, "metadata", "deletionTimestamp") != null,
        refusal);
  }

  /** What this CRD, which has the wanted name, means for the wait. */
  CrdInstallState state(TypeQuery wanted) {
    String crd = "the CRD " + name;
    if (beingDeleted) {
      return CrdInstallState.absent(crd + " is being deleted");
    }
    // Once established, a CRD stays served under its old names when new ones are refused.
    if (!refusal.isEmpty() && !established) {
      return CrdInstallState.hopeless("the names of " + crd + " were refused: " + refusal);
    }
    if (servedVersions.stream().noneMatch(version -> wanted.allows(group, version))) {
      return CrdInstallState.hopeless(
          crd
              + " serves "
              + (servedVersions.isEmpty()
                  ? "no version"
                  : "only " + String.join(", ", servedVersions)));
    }
    return CrdInstallState.coming(
        crd
            + (established
                ? " is established, but discovery does not list it"
                : " is not established"));
  }
}
