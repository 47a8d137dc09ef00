package io.kubedyn.reconcile;

import static java.util.stream.Collectors.toMap;

import com.google.gson.JsonParseException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.internal.order.Identity;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The components that an owner has had, in an annotation of the owner: a JSON list with each one's
 * apiVersion, kind, namespace, name, and depth among the dependencies. It grows before a component
 * is created, and shrinks after one is gone.
 */
record ComponentRecord(Map<Identity, Entry> entries) {
  private static final String ANNOTATION = "kubedyn.io/components";

  record Entry(ObjectRef ref, int depth) {}

  static ComponentRecord of(Stream<Entry> entries) {
    return new ComponentRecord(
        entries.collect(
            toMap(
                entry -> Identity.of(entry.ref()),
                entry -> entry,
                (earlier, later) -> later,
                () -> new TreeMap<>(Comparator.comparing(Identity::toString)))));
  }

  static boolean isOn(KubeObject owner) {
    return owner.annotations().containsKey(ANNOTATION);
  }

  static String textOf(KubeObject owner) {
    return owner.annotations().getOrDefault(ANNOTATION, "[]");
  }

  static ComponentRecord readFrom(KubeObject owner) {
    return parse(textOf(owner), owner);
  }

  static ComponentRecord parse(String text, KubeObject owner) {
    try {
      return of(
          Json.parse(text).getAsJsonArray().asList().stream()
              .map(Json::strings)
              .map(
                  parts ->
                      new Entry(
                          ObjectRef.of(
                              GroupVersionKind.of(parts.get(0), parts.get(1)),
                              parts.get(2),
                              parts.get(3)),
                          Integer.parseInt(parts.get(4)))));
    } catch (JsonParseException
        | IllegalStateException
        | IndexOutOfBoundsException
        | NumberFormatException e) {
      throw new InvalidInputException(
          owner
              + ": the annotation "
              + ANNOTATION
              + " is damaged; remove it, and delete any former components by hand",
          e);
    }
  }

  KubeObject writeTo(KubeObject owner) {
    return owner.withAnnotation(ANNOTATION, toText());
  }

  String toText() {
    return Json.write(
        Models.toTree(
            entries.values().stream()
                .map(
                    entry ->
                        List.of(
                            entry.ref().gvk().apiVersion(),
                            entry.ref().gvk().kind(),
                            entry.ref().namespace().orElse(""),
                            entry.ref().name(),
                            entry.depth()))
                .toList()));
  }

  ComponentRecord plus(ComponentRecord later) {
    return of(Stream.concat(entries.values().stream(), later.entries.values().stream()));
  }

  ComponentRecord without(Set<Identity> gone) {
    return of(entries.values().stream().filter(entry -> !gone.contains(Identity.of(entry.ref()))));
  }

  /** Each as an object with nothing but its name. */
  List<KubeObject> stubs() {
    return entries.values().stream().map(entry -> stub(entry.ref())).toList();
  }

  static KubeObject stub(ObjectRef ref) {
    KubeObject stub = KubeObject.of(ref.gvk().apiVersion(), ref.gvk().kind(), ref.name());
    return ref.namespace().map(stub::withNamespace).orElse(stub);
  }
}
