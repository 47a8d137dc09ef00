package io.kubedyn.internal.normalize;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.json.Json;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns an object as written or exported into the one to send. */
public final class Desired {
  /** Sent empty, these would make old servers write a new version on every apply. */
  private static final List<FieldPath> STRING_MAPS =
      List.of(FieldPath.of("metadata", "labels"), FieldPath.of("metadata", "annotations"));

  private static final FieldPath NAMESPACE = FieldPath.of("metadata", "namespace");

  private Desired() {}

  /**
   * The object without what the server sets, and with the common labels.
   *
   * @throws InvalidInputException if a label, annotation or Secret value is not a string
   */
  public static KubeObject of(KubeObject written, Map<String, String> commonLabels) {
    // An export of a set's member is no member, but with the label it would be pruned as one.
    KubeObject object =
        ServerSetFields.withoutServerFields(written)
            .without(SetMarks.MEMBER_LABEL)
            .without(FieldPath.of("metadata", "annotations", SetMarks.LOCK));
    object = asCreateReadsIt(object);
    for (FieldPath map : STRING_MAPS) {
      object = strings(object, map).isEmpty() ? object.without(map) : object;
    }
    for (Map.Entry<String, String> label : commonLabels.entrySet()) {
      object = object.withLabel(label.getKey(), label.getValue());
    }
    return switch (object.gvk().groupKind()) {
      case "Secret" -> withStringDataAsData(object);
      case "ClusterRole.rbac.authorization.k8s.io" -> withoutPlaceholderRules(object);
      default -> object;
    };
  }

  /** The object in the default namespace if it needs one, and in none if it cannot have one. */
  public static KubeObject placed(KubeObject object, boolean namespaced, String defaultNamespace) {
    if (!namespaced) {
      return object.without(NAMESPACE);
    }
    return object.namespace().isPresent() ? object : object.withNamespace(defaultNamespace);
  }

  private static KubeObject asCreateReadsIt(KubeObject object) {
    boolean builtIn = BuiltInKinds.isGroup(object.gvk().group());
    boolean hasEmpty = builtIn && EmptyValues.occurIn(object.view());
    JsonObject tree =
        hasEmpty || (builtIn && RepeatedKeys.reachBelowMetadata(object.kind()))
            ? object.toJsonTree()
            : Json.copyOfTop(object.view());
    Json.shareLongTexts(tree);
    boolean emptied = hasEmpty && EmptyValues.remove(tree);
    if (!RepeatedKeys.merge(tree, builtIn ? object.kind() : "") && !emptied) {
      return object;
    }
    KubeObject result = KubeObject.owning(tree);
    return object.origin().map(result::withOrigin).orElse(result);
  }

  /** The server tracks no ownership through stringData, so a key dropped from it would stay. */
  static KubeObject withStringDataAsData(KubeObject secret) {
    FieldPath stringData = FieldPath.of("stringData");
    FieldPath data = FieldPath.of("data");
    KubeObject result = secret.without(stringData);
    for (Map.Entry<String, String> entry : strings(secret, data).entrySet()) {
      checkBase64(data.child(entry.getKey()), entry.getValue());
    }
    Map<String, String> plain = strings(secret, stringData);
    if (plain.isEmpty()) {
      return result;
    }
    JsonObject encoded =
        secret.get(data).orElse(null) instanceof JsonObject given ? given : new JsonObject();
    plain.forEach(
        (key, value) ->
            encoded.addProperty(key, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
    return result.with(data, encoded);
  }

  /** A controller fills an aggregated role's rules; {@code rules: []} would fight it for them. */
  private static KubeObject withoutPlaceholderRules(KubeObject role) {
    boolean aggregated = !Json.isEmpty(role.get("aggregationRule").orElse(null));
    return aggregated && Json.isEmpty(role.get("rules").orElse(null))
        ? role.without("rules")
        : role;
  }

  private static void checkBase64(FieldPath path, String value) {
    try {
      var unused = Base64.getDecoder().decode(value.replace("\r", "").replace("\n", ""));
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(path + " is not base64; plain text goes under stringData");
    }
  }

  /** A mapping of strings, in which the server reads null as the empty string. */
  private static Map<String, String> strings(KubeObject object, FieldPath path) {
    JsonElement map = object.get(path).orElse(JsonNull.INSTANCE);
    if (map.isJsonNull()) {
      return Map.of();
    }
    if (!map.isJsonObject()) {
      throw new InvalidInputException(path + " must be a mapping");
    }
    Map<String, String> strings = new LinkedHashMap<>();
    map.getAsJsonObject()
        .asMap()
        .forEach(
            (key, value) -> {
              if (!value.isJsonNull() && !Json.isString(value)) {
                throw new InvalidInputException(
                    path.child(key) + " must be a string; put it in quotes");
              }
              strings.put(key, Json.text(value));
            });
    return strings;
  }
}
