package io.kubedyn.apply.internal.applyset;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonParseException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.store.Hashes;
import io.kubedyn.sweep.internal.scope.TypeInNamespace;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Where a set's members may be, and who applied them: what its parent records.
 *
 * @param names a short hash of each member's name. Sets that earlier releases wrote have none.
 */
public record SetContents(
    Set<String> groupKinds, Set<String> namespaces, Set<String> managers, Set<String> names) {
  private static final String NAMES = "kubedyn.io/members";
  private static final String GROUP_KINDS = "applyset.kubernetes.io/contains-group-kinds";
  private static final String NAMESPACES = "applyset.kubernetes.io/additional-namespaces";
  private static final String MANAGERS = "kubedyn.io/field-managers";

  public static final SetContents EMPTY = new SetContents(Set.of(), Set.of(), Set.of(), Set.of());

  /** The parent's own namespace is always searched, and never recorded. */
  static SetContents of(ApplySet set, Collection<ObjectRef> members, Set<String> managers) {
    return new SetContents(
        members.stream().map(ref -> ref.gvk().groupKind()).collect(toSet()),
        members.stream()
            .flatMap(ref -> ref.namespace().stream())
            .filter(namespace -> !namespace.equals(set.namespace()))
            .collect(toSet()),
        managers,
        members.stream().map(SetContents::nameOf).collect(toSet()));
  }

  static SetContents readFrom(KubeObject parent) {
    Map<String, String> notes = parent.annotations();
    try {
      return new SetContents(
          split(notes.get(GROUP_KINDS)),
          split(notes.get(NAMESPACES)),
          Set.copyOf(Json.strings(Json.parse(notes.getOrDefault(MANAGERS, "[]")))),
          split(notes.get(NAMES)));
    } catch (JsonParseException e) {
      throw new InvalidInputException(
          parent + ": the annotation " + MANAGERS + " is " + e.getMessage(), e);
    }
  }

  KubeObject writeTo(KubeObject parent) {
    return (names.isEmpty()
            ? parent.without(FieldPath.of("metadata", "annotations", NAMES))
            : parent.withAnnotation(NAMES, String.join(",", new TreeSet<>(names))))
        .withAnnotation(GROUP_KINDS, String.join(",", new TreeSet<>(groupKinds)))
        .withAnnotation(NAMESPACES, String.join(",", new TreeSet<>(namespaces)))
        .withAnnotation(MANAGERS, Json.write(Models.toTree(new TreeSet<>(managers))));
  }

  SetContents plus(SetContents other) {
    return new SetContents(
        union(groupKinds, other.groupKinds),
        union(namespaces, other.namespaces),
        union(managers, other.managers),
        union(names, other.names));
  }

  SetContents withoutNames() {
    return new SetContents(groupKinds, namespaces, managers, Set.of());
  }

  /** Short, so that the largest input's names fit in an annotation. */
  static String nameOf(ObjectRef member) {
    return Hashes.base64(Identity.of(member).toString()).substring(0, 8);
  }

  /** Where members of one type may be. */
  Stream<TypeInNamespace> places(ApplySet set, ResourceType type) {
    return (type.isNamespaced()
            ? Stream.concat(Stream.of(set.namespace()), namespaces.stream().sorted())
            : Stream.of(""))
        .map(namespace -> new TypeInNamespace(type, namespace));
  }

  private static Set<String> union(Set<String> a, Set<String> b) {
    return Stream.concat(a.stream(), b.stream()).collect(toSet());
  }

  private static Set<String> split(@Nullable String list) {
    return list == null
        ? Set.of()
        : Stream.of(list.split(",", -1))
            .map(String::strip)
            .filter(item -> !item.isEmpty())
            .collect(toSet());
  }
}
