package io.kubedyn.core.rest;

import com.google.gson.JsonObject;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;

/** What a {@link ResourceClient} is aimed at, and the requests and objects that follow from it. */
final class RequestTarget extends Settings<RequestTarget> {
  Connection connection;
  final ResourceType type;

  /** Null for the connection's default, or the object's own. */
  @Nullable String namespace;

  boolean allNamespaces;
  String subresource = "";
  Selector labels = Selector.everything();
  List<String> fields = List.of();
  boolean metadataOnly;
  int pageSize = 500;
  boolean dryRun;
  boolean quiet;
  Runnable beforeWrite = () -> {};
  String fieldManager = "";
  FieldValidation validation = FieldValidation.STRICT;

  RequestTarget(Connection connection, ResourceType type) {
    this.connection = connection;
    this.type = type;
  }

  /** This target, in the namespace that an object to be written names. */
  RequestTarget holding(KubeObject object) {
    if (object.isMetadataOnly()) {
      throw new InvalidInputException(
          object
              + " was read as metadata only, and writing it would erase the rest; patch it instead");
    }
    if (subresource.isEmpty() && !object.gvk().equals(type.gvk())) {
      throw new InvalidInputException(object + " is a " + object.gvk() + ", not a " + type.gvk());
    }
    String own = object.namespace().orElse(null);
    if (own == null || !type.isNamespaced()) {
      return this;
    }
    if (namespace != null && !namespace.equals(own)) {
      throw new InvalidInputException(object + " names another namespace than " + namespace);
    }
    return with(
        target -> {
          target.namespace = own;
          target.allNamespaces = false;
        });
  }

  /** A request for one object. Errors name {@code source}'s file and line, if it has them. */
  ApiRequest object(String method, String verb, String name, @Nullable KubeObject source) {
    String what = describe(verb, name, source);
    try {
      List<String> path = path(oneNamespace());
      if (!method.equals("POST") || !subresource.isEmpty()) {
        path.add(Names.checkPathSegment("name", name));
      }
      if (!subresource.isEmpty()) {
        path.add(subresource);
      }
      ApiRequest request = new ApiRequest(method, what, path).about(type);
      return dryRun || method.equals("GET") ? request : request.beforeSend(beforeWrite);
    } catch (InvalidInputException e) {
      throw new InvalidInputException(what + ": " + e.getMessage(), e);
    }
  }

  /** A request for the objects that the selectors match. */
  ApiRequest collection(String method, String verb) {
    if (!subresource.isEmpty()) {
      throw new InvalidInputException(
          "cannot " + verb + " the subresource " + subresource + " of " + this);
    }
    return new ApiRequest(method, verb + " " + this, path(allNamespaces ? "" : oneNamespace()))
        .about(type)
        .quiet(quiet)
        .query("labelSelector", labels.toString())
        .query("fieldSelector", String.join(",", fields));
  }

  /** Adds the options of a create, update or patch. */
  ApiRequest writing(ApiRequest request, boolean repeatable) {
    return request
        .query("dryRun", dryRun ? "All" : "")
        .query("fieldManager", fieldManager)
        .query("fieldValidation", validation.parameter)
        .repeatable(repeatable || dryRun);
  }

  /** Asks for metadata alone if so set. Some aggregated APIs can only send whole objects. */
  ApiRequest reading(ApiRequest request, String partialKind) {
    return metadataOnly
        ? request.header(
            "Accept", "application/json;as=" + partialKind + ";g=meta.k8s.io;v=v1,application/json")
        : request;
  }

  /** An object from an answer. List items lack their kind, and partial ones have another. */
  KubeObject read(JsonObject json) {
    return withKind(json).mappedBy(connection.models());
  }

  private KubeObject withKind(JsonObject json) {
    boolean partial = Json.text(json, "kind").equals("PartialObjectMetadata");
    if (partial || !json.has("kind") || !json.has("apiVersion")) {
      JsonObject typed = new JsonObject();
      typed.addProperty("apiVersion", type.gvk().apiVersion());
      typed.addProperty("kind", type.gvk().kind());
      json.asMap().forEach(typed.asMap()::putIfAbsent);
      return partial || metadataOnly
          ? KubeObject.owning(typed).markedMetadataOnly()
          : KubeObject.owning(typed);
    }
    return KubeObject.owning(json);
  }

  private String describe(String verb, String name, @Nullable KubeObject source) {
    String where = !type.isNamespaced() || allNamespaces ? "" : oneNamespace();
    return verb
        + " "
        + (subresource.isEmpty() ? "" : subresource + " of ")
        + ObjectRef.of(type.gvk(), where, name)
        + (source == null ? "" : source.origin().map(origin -> " (" + origin + ")").orElse(""));
  }

  private String oneNamespace() {
    if (!type.isNamespaced()) {
      return "";
    }
    if (allNamespaces) {
      throw new InvalidInputException("name one namespace; only lists and watches span them all");
    }
    return Names.checkPathSegment(
        "namespace", namespace == null ? connection.defaultNamespace() : namespace);
  }

  private List<String> path(String namespace) {
    GroupVersionKind gvk = type.gvk();
    List<String> path =
        new ArrayList<>(gvk.group().isEmpty() ? List.of("api") : List.of("apis", gvk.group()));
    path.add(gvk.version());
    if (!namespace.isEmpty()) {
      path.addAll(List.of("namespaces", namespace));
    }
    path.add(type.plural());
    return path;
  }

  /** As in {@code pods in shop}. */
  @Override
  public String toString() {
    String where =
        !type.isNamespaced() ? "" : " in " + (allNamespaces ? "all namespaces" : oneNamespace());
    return type.groupResource() + where + (labels.isEmpty() ? "" : " matching " + labels);
  }
}
