package io.kubedyn.wait.internal;

import static java.util.stream.Collectors.toMap;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.KindSchema;
import io.kubedyn.core.rest.ResourceClient;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Rebuilds what readiness needs of a CRD from what the server tells every user: discovery, OpenAPI
 * and table columns.
 */
final class PublishedCrd {
  /** The server describes a column in this way unless the CRD has a description for it. */
  private static final Pattern PATH = Pattern.compile("\\(in JSONPath format\\): (.+)");

  private PublishedCrd() {}

  /**
   * Costs two requests. Empty if the kind is not published yet, or if those are not allowed either.
   */
  static Optional<KubeObject> read(Connection connection, ResourceType type, KubeObject sample) {
    try {
      return KindSchema.read(connection, type.gvk())
          .map(
              schema ->
                  of(
                      type,
                      schema.root(),
                      ResourceClient.of(connection, type)
                          .beside(sample.ref())
                          .columns(sample.name())));
    } catch (ForbiddenException | NotFoundException | KindNotServedException e) {
      return Optional.empty();
    }
  }

  static KubeObject of(ResourceType type, JsonElement schema, List<JsonObject> columns) {
    JsonElement status = Json.at(schema, "properties", "status");
    return KubeObject.of(
            "apiextensions.k8s.io/v1", "CustomResourceDefinition", type.groupResource())
        .with("spec.group", type.gvk().group())
        .with("spec.names.kind", type.gvk().kind())
        .with(
            "spec.versions",
            List.of(
                Map.of(
                    "name",
                    type.gvk().version(),
                    "schema",
                    Map.of("openAPIV3Schema", schema),
                    "subresources",
                    type.subresources().stream().collect(toMap(name -> name, name -> Map.of())),
                    "additionalPrinterColumns",
                    columns.stream()
                        .map(
                            column ->
                                Map.of(
                                    "name",
                                    Json.text(column, "name"),
                                    "type",
                                    Json.text(column, "type"),
                                    "jsonPath",
                                    pathOf(column, status)))
                        .toList())));
  }

  /** Where the description does not give the path, the column's title and the schema suggest it. */
  private static String pathOf(JsonObject column, @Nullable JsonElement status) {
    Matcher given = PATH.matcher(Json.text(column, "description"));
    if (given.find()) {
      return given.group(1);
    }
    String title = Json.text(column, "name");
    Set<String> fields =
        Json.at(status, "properties") instanceof JsonObject declared ? declared.keySet() : Set.of();
    boolean isState = title.matches("(?i)status|state|phase");
    boolean isCount = Json.text(column, "type").equals("integer");
    return Stream.concat(
            Stream.of(title.replaceAll("\\W", "")),
            isState
                ? Stream.of("phase", "state")
                : isCount
                    ? Stream.of(title + "Replicas", title + "Instances")
                    : Stream.<String>empty())
        .flatMap(name -> fields.stream().filter(name::equalsIgnoreCase))
        .findFirst()
        .or(
            () ->
                fields.stream()
                    .filter(field -> isState && field.matches("current(Status|State|Phase)"))
                    .findFirst())
        .map(field -> ".status." + field)
        .orElseGet(
            () ->
                title.matches("(?i)ready|available|healthy|succeeded|synced")
                        && !isCount
                        && (fields.isEmpty() || fields.contains("conditions"))
                    ? ".status.conditions[?(@.type==\"%s\")].status"
                        .formatted(
                            title.substring(0, 1).toUpperCase(Locale.ROOT)
                                + title.substring(1).toLowerCase(Locale.ROOT))
                    // Some field of the status, so one is due.
                    : isState ? ".status.*" : "");
  }
}
