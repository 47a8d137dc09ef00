package io.kubedyn.core;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.internal.text.Printable;
import java.util.Optional;
import javax.annotation.Nullable;

/** Names one object: its kind, its namespace if it has one, and its name. */
public final class ObjectRef {
  private final GroupVersionKind gvk;
  private final String namespace;
  private final String name;

  private ObjectRef(GroupVersionKind gvk, String namespace, String name) {
    this.gvk = requireNonNull(gvk, "gvk");
    this.namespace = requireNonNull(namespace, "namespace");
    this.name = requireNonNull(name, "name");
  }

  /** An object that is cluster-scoped, or whose namespace is left to the connection's default. */
  public static ObjectRef of(GroupVersionKind gvk, String name) {
    return new ObjectRef(gvk, "", name);
  }

  /** An object in a namespace. An empty namespace means none. */
  public static ObjectRef of(GroupVersionKind gvk, String namespace, String name) {
    return new ObjectRef(gvk, namespace, name);
  }

  /** The object's group, version and kind. */
  public GroupVersionKind gvk() {
    return gvk;
  }

  /** Empty if it names none. */
  public Optional<String> namespace() {
    return namespace.isEmpty() ? Optional.empty() : Optional.of(namespace);
  }

  /** The object's name. */
  public String name() {
    return name;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ObjectRef that
        && gvk.equals(that.gvk)
        && namespace.equals(that.namespace)
        && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return (gvk.hashCode() * 31 + namespace.hashCode()) * 31 + name.hashCode();
  }

  /** As in {@code Deployment shop/web} or {@code Namespace shop}. */
  @Override
  public String toString() {
    return Printable.line(
        gvk.kind()
            + " "
            + (namespace.isEmpty() ? "" : namespace + "/")
            + (name.isEmpty() ? "(unnamed)" : name));
  }
}
