package io.kubedyn.testkit;

import com.google.gson.JsonObject;
import javax.annotation.Nullable;

/** One request as the API server logged it on arrival. A part that it lacks is the empty string. */
public final class LoggedRequest {
  private final String user;
  private final String verb;
  private final String uri;
  private final String userAgent;
  private final String apiGroup;
  private final String resource;
  private final String subresource;
  private final String namespace;
  private final String name;

  LoggedRequest(JsonObject event) {
    JsonObject target = event.getAsJsonObject("objectRef");
    user = text(event.getAsJsonObject("user"), "username");
    verb = text(event, "verb");
    uri = text(event, "requestURI");
    userAgent = text(event, "userAgent");
    apiGroup = text(target, "apiGroup");
    resource = text(target, "resource");
    subresource = text(target, "subresource");
    namespace = text(target, "namespace");
    name = text(target, "name");
  }

  private static String text(@Nullable JsonObject object, String field) {
    return object != null && object.has(field) ? object.get(field).getAsString() : "";
  }

  /** Who authenticated, whoever they impersonate. */
  public String user() {
    return user;
  }

  /** The Kubernetes verb: get, list, watch, create, update, patch, delete or deletecollection. */
  public String verb() {
    return verb;
  }

  /** The path and the query. */
  public String uri() {
    return uri;
  }

  /** The User-Agent header. */
  public String userAgent() {
    return userAgent;
  }

  /** The API group; empty for the core group. */
  public String apiGroup() {
    return apiGroup;
  }

  /** The plural, such as {@code pods}; empty for discovery and other plain paths. */
  public String resource() {
    return resource;
  }

  /** The subresource, such as {@code status}. */
  public String subresource() {
    return subresource;
  }

  /** The namespace in the path. */
  public String namespace() {
    return namespace;
  }

  /** The name in the path or the field selector; empty for a create, which has it in the body. */
  public String name() {
    return name;
  }

  @Override
  public String toString() {
    return user + " " + verb + " " + uri;
  }
}
