package io.kubedyn.internal.normalize;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.annotation.Nullable;

/**
 * What the server adds to a value, or leaves out of it, when it stores it. In doubt the answer is
 * no.
 */
public sealed interface ServerDefaults {
  /** For a built-in kind, what is known of all of them; for any other kind, what its CRD says. */
  static ServerDefaults of(GroupVersionKind gvk, Optional<KubeObject> crd) {
    if (BuiltInKinds.isGroup(gvk.group())) {
      return new BuiltIn("");
    }
    List<JsonObject> versions =
        Json.objects(crd.map(KubeObject::view).orElse(null), "spec", "versions");
    return new Schema(
        versions.stream()
            .filter(version -> Json.text(version, "name").equals(gvk.version()))
            .findFirst()
            .map(version -> Json.at(version, "schema", "openAPIV3Schema"))
            .orElse(JsonNull.INSTANCE));
  }

  /** The rules for the value of a field, or for each element if it is a list. */
  ServerDefaults below(String field);

  /** Whether the server gives this value to a field that is left out. */
  boolean adds(String field, JsonElement value);

  /** Whether the server stores nothing for a field with this value. */
  boolean omits(String field, JsonElement value);

  /** Whether storing the first value gives the second. */
  default boolean stores(JsonElement asked, @Nullable JsonElement stored) {
    if (asked instanceof JsonObject fields && stored instanceof JsonObject held) {
      return fields.entrySet().stream()
              .allMatch(
                  field ->
                      held.has(field.getKey())
                          ? below(field.getKey()).stores(field.getValue(), held.get(field.getKey()))
                          : omits(field.getKey(), field.getValue()))
          && held.entrySet().stream()
              .allMatch(
                  field -> fields.has(field.getKey()) || adds(field.getKey(), field.getValue()));
    }
    if (asked instanceof JsonArray elements && stored instanceof JsonArray held) {
      return elements.size() == held.size()
          && IntStream.range(0, held.size()).allMatch(i -> stores(elements.get(i), held.get(i)));
    }
    return Json.equal(asked, stored);
  }

  /** The rules of a custom resource, at one node of its schema. */
  record Schema(JsonElement node) implements ServerDefaults {
    @Override
    public ServerDefaults below(String field) {
      JsonElement schema =
          Optional.ofNullable(Json.at(node, "properties", field))
              .or(() -> Optional.ofNullable(Json.at(node, "additionalProperties")))
              .orElse(JsonNull.INSTANCE);
      return new Schema(Objects.requireNonNullElse(Json.at(schema, "items"), schema));
    }

    @Override
    public boolean adds(String field, JsonElement value) {
      JsonElement given = Json.at(node, "properties", field, "default");
      return given != null && below(field).stores(given, value);
    }

    @Override
    public boolean omits(String field, JsonElement value) {
      JsonElement schema = Json.at(node, "properties", field);
      return value.isJsonNull()
          && schema != null
          && !Json.isTrue(schema, "nullable")
          && Json.at(schema, "default") == null;
    }
  }

  /** The rules of the built-in kinds, within a field of this name. */
  record BuiltIn(String parent) implements ServerDefaults {
    /**
     * The defaults inside values that are owned whole, and those that manifests often spell out.
     */
    private static final Map<String, String> DEFAULTS =
        """
      fieldRef.apiVersion "v1"
      resourceFieldRef.divisor "0"
      volumeClaimTemplates.apiVersion "v1"
      volumeClaimTemplates.kind "PersistentVolumeClaim"
      volumeClaimTemplates.status {"phase":"Pending"}
      spec.volumeMode "Filesystem"
      metadata.creationTimestamp null
      serviceAccountToken.expirationSeconds 3600
      ports.protocol "TCP"
      rules.scope "*"
      resourceRules.scope "*"
      excludeResourceRules.scope "*"
      matchConstraints.matchPolicy "Equivalent"
      matchConstraints.namespaceSelector {}
      matchConstraints.objectSelector {}
      matchResources.matchPolicy "Equivalent"
      matchResources.namespaceSelector {}
      matchResources.objectSelector {}
      service.port 443
      subjects.apiGroup "rbac.authorization.k8s.io"
      roleRef.apiGroup "rbac.authorization.k8s.io"
      spec.replicas 1
      spec.type "ClusterIP"
      spec.restartPolicy "Always"
      spec.dnsPolicy "ClusterFirst"
      spec.securityContext {}
      containers.resources {}
      initContainers.resources {}
      """
            .lines()
            .map(line -> line.split(" ", 2))
            .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));

    /** Go's plain booleans, numbers and maps. In a pointer, false, 0 and {} differ from nothing. */
    private static final Pattern OMITTED_WHEN_ZERO =
        Pattern.compile(
            "deprecated|globalDefault|hostIPC|hostNetwork|hostPID|insecureSkipTLSVerify|nullable|paused"
                + "|preserveUnknownFields|publishNotReadyAddresses|readOnly|stdin|stdinOnce|tty"
                + "|hostPort|initialDelaySeconds|minReadySeconds"
                + "|annotations|binaryData|data|labels|limits|matchLabels|nodeSelector|parameters|properties|requests");

    /** Their keys are the user's, and an empty value counts. */
    private static final Set<String> FREE_FORM =
        Set.of(
            "annotations",
            "binaryData",
            "data",
            "default",
            "enum",
            "example",
            "labels",
            "limits",
            "matchLabels",
            "nodeSelector",
            "options",
            "parameters",
            "requests",
            "volumeAttributes");

    /** Whether a field holds keys that the user chooses, and not those of a Go type. */
    static boolean isFreeForm(String field) {
      return FREE_FORM.contains(field);
    }

    @Override
    public ServerDefaults below(String field) {
      // Below a schema's properties, any word may be the name of a property.
      boolean property = parent.equals("properties");
      return !property && isFreeForm(field)
          ? new Schema(JsonNull.INSTANCE)
          : new BuiltIn(property ? "" : field);
    }

    @Override
    public boolean adds(String field, JsonElement value) {
      return value.toString().equals(DEFAULTS.get(parent + "." + field));
    }

    @Override
    public boolean omits(String field, JsonElement value) {
      if (parent.equals("properties") || (parent.equals("selector") && value.isJsonPrimitive())) {
        return false;
      }
      return switch (value instanceof JsonPrimitive || Json.isEmpty(value)
          ? value.toString()
          : "") {
        case "[]" -> !field.equals("default") && !field.equals("example");
        case "\"\"" -> !field.endsWith("ClassName") && !isFreeForm(field);
        case "false", "0", "{}" ->
            OMITTED_WHEN_ZERO.matcher(field).matches()
                || (parent + "." + field).equals("additionalPrinterColumns.priority");
        default -> false;
      };
    }
  }
}
