package io.kubedyn.core.internal.status;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The schema of one kind.
 *
 * @param definitions what the schema's references name
 */
public record KindSchema(JsonElement root, JsonElement definitions) {

  /**
   * Costs one request, for the OpenAPI document of the kind's group. Empty if that lacks the kind.
   */
  public static Optional<KindSchema> read(Connection connection, GroupVersionKind gvk) {
    List<String> path =
        gvk.group().isEmpty()
            ? List.of("openapi", "v3", "api", gvk.version())
            : List.of("openapi", "v3", "apis", gvk.group(), gvk.version());
    JsonElement all =
        Json.at(
            connection
                .transport()
                .send(new ApiRequest("GET", "read the schema of " + gvk.groupKind(), path))
                .json(),
            "components",
            "schemas");
    return all instanceof JsonObject schemas
        ? schemas.asMap().values().stream()
            .filter(
                schema ->
                    Json.objects(schema, "x-kubernetes-group-version-kind").stream()
                        .anyMatch(
                            named ->
                                Json.text(named, "kind").equals(gvk.kind())
                                    && Json.text(named, "group").equals(gvk.group())))
            .findFirst()
            .map(schema -> new KindSchema(schema, schemas))
        : Optional.empty();
  }

  /**
   * Whether an object can have a field. The path is given by its keys alone, without the steps into
   * lists.
   */
  public boolean allows(List<String> keys) {
    JsonElement node = root;
    for (String key : keys) {
      node = resolved(node);
      JsonElement next = Json.at(node, "properties", key);
      if (next == null) {
        boolean declaresNothing =
            Json.at(node, "properties") == null
                && Set.of("", "object").contains(Json.text(node, "type"));
        return declaresNothing
            || Json.isTrue(node, "x-kubernetes-preserve-unknown-fields")
            || key.equals("metadata");
      }
      node = next;
    }
    return true;
  }

  private JsonElement resolved(JsonElement node) {
    String reference = Json.text(node, "$ref");
    JsonElement next =
        !reference.isEmpty()
            ? Json.at(definitions, reference.substring(reference.lastIndexOf('/') + 1))
            : Json.objects(node, "allOf").stream()
                .filter(part -> part.has("$ref"))
                .<JsonElement>map(part -> part)
                .findFirst()
                .orElse(Json.at(node, "items"));
    return next == null ? node : resolved(next);
  }
}
