package io.kubedyn.core;

import java.util.Optional;
import javax.annotation.Nullable;

/** An API group, version and kind, as given by an object's {@code apiVersion} and {@code kind}. */
public final class GroupVersionKind {
  private final String group;
  private final String version;
  private final String kind;

  private GroupVersionKind(String group, String version, String kind) {
    this.group = group;
    this.version = version;
    this.kind = kind;
  }

  /**
   * From the three parts. The core group is the empty string.
   *
   * @throws InvalidInputException if the version or kind is blank, or a part holds a slash
   * @hidden
   */
  @Internal
  public static GroupVersionKind of(String group, String version, String kind) {
    if (kind.isBlank()) {
      throw new InvalidInputException("kind is missing");
    }
    if (version.isBlank() || version.contains("/") || group.contains("/")) {
      String apiVersion = group.isEmpty() ? version : group + "/" + version;
      throw new InvalidInputException(
          "apiVersion \"" + apiVersion + "\" is not of the form v1 or group/v1");
    }
    return new GroupVersionKind(group, version, kind);
  }

  /** From a manifest's two fields, as in {@code of("apps/v1", "Deployment")}. */
  public static GroupVersionKind of(String apiVersion, String kind) {
    int slash = apiVersion.indexOf('/');
    return of(apiVersion.substring(0, Math.max(slash, 0)), apiVersion.substring(slash + 1), kind);
  }

  /**
   * The kind of one of the official client's models; empty for any other class.
   *
   * @hidden
   */
  @Internal
  public static Optional<GroupVersionKind> ofBuiltInModel(Class<?> model) {
    return BuiltInModels.kindOf(model);
  }

  /** The API group; empty for the core group. */
  public String group() {
    return group;
  }

  /** Such as {@code v1}, without the group. */
  public String version() {
    return version;
  }

  /** Such as {@code Deployment}. */
  public String kind() {
    return kind;
  }

  /** As manifests write it: {@code v1} or {@code apps/v1}. */
  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  /** The kind whatever its version: {@code Deployment.apps}, or {@code Pod} in the core group. */
  public String groupKind() {
    return group.isEmpty() ? kind : kind + "." + group;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GroupVersionKind that
        && group.equals(that.group)
        && version.equals(that.version)
        && kind.equals(that.kind);
  }

  @Override
  public int hashCode() {
    return (group.hashCode() * 31 + version.hashCode()) * 31 + kind.hashCode();
  }

  @Override
  public String toString() {
    return apiVersion() + " " + kind;
  }
}
