package io.kubedyn.internal.fields;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonObject;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.internal.normalize.SetMarks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Who owns each field. The only class here that reads or writes {@code managedFields}. */
public final class ManagedFields {
  private static final FieldPath PATH = FieldPath.of("metadata", "managedFields");

  private static final Pattern CONTROL_PLANE =
      Pattern.compile(
          "kube-(apiserver|controller-manager|scheduler)|kubelet|k3s|clusterrole-aggregation-controller|kubedyn-applyset");

  /** A field with its managers before and after an apply. */
  public record Move(FieldPath path, List<String> from, List<String> to) {
    @Override
    public String toString() {
      return path + ": " + from + " -> " + to;
    }
  }

  /** What one manager owns through one kind of write. */
  public static final class Entry {
    private final JsonObject json;

    private Entry(JsonObject json) {
      this.json = json;
    }

    String manager() {
      return Json.text(json, "manager");
    }

    String apiVersion() {
      return Json.text(json, "apiVersion");
    }

    /** Whether it records applies to the object itself, and not to a subresource. */
    boolean isApply() {
      return records("Apply");
    }

    /** Whether it records other writes to the object itself. */
    boolean isUpdate() {
      return records("Update");
    }

    FieldSet fields() {
      return FieldSet.parse(json.get("fieldsV1"));
    }

    Entry withFields(FieldSet fields) {
      JsonObject copy = json.deepCopy();
      copy.add("fieldsV1", fields.toFieldsV1());
      return new Entry(copy);
    }

    Entry asAppliedBy(String manager) {
      JsonObject copy = json.deepCopy();
      copy.addProperty("manager", manager);
      copy.addProperty("operation", "Apply");
      copy.remove("subresource");
      return new Entry(copy);
    }

    /** What tells it from an object's other entries. */
    List<String> key() {
      return List.of(
          manager(),
          Json.text(json, "operation"),
          Json.text(json, "subresource"),
          isApply() ? "" : apiVersion());
    }

    Entry inVersion(String apiVersion) {
      JsonObject copy = json.deepCopy();
      copy.addProperty("apiVersion", apiVersion);
      return new Entry(copy);
    }

    /** Whether it records writes to the status, which no apply changes. */
    boolean isOfStatus() {
      return Json.text(json, "subresource").equals("status");
    }

    private boolean records(String operation) {
      return Json.text(json, "operation").equals(operation)
          && Json.text(json, "subresource").isEmpty();
    }
  }

  private ManagedFields() {}

  static List<Entry> entries(KubeObject object) {
    return Json.objects(PATH.find(object.view())).stream().map(Entry::new).toList();
  }

  static KubeObject withEntries(KubeObject object, List<Entry> entries) {
    return object.with(PATH, entries.stream().map(entry -> entry.json).toList());
  }

  /** The API versions other than the object's own in which the chosen entries were recorded. */
  public static Set<String> otherVersions(KubeObject object, Predicate<Entry> chosen) {
    return entries(object).stream()
        .filter(chosen)
        .map(Entry::apiVersion)
        .filter(version -> !version.equals(object.apiVersion()))
        .collect(toCollection(TreeSet::new));
  }

  /**
   * The object with all entries recorded in its own version. Those that then coincide are merged.
   */
  public static KubeObject inOneVersion(KubeObject object) {
    Map<List<String>, Entry> merged = new LinkedHashMap<>();
    for (Entry entry : entries(object)) {
      merged.merge(
          entry.inVersion(object.apiVersion()).key(),
          entry.inVersion(object.apiVersion()),
          (a, b) -> a.withFields(a.fields().union(b.fields())));
    }
    return withEntries(object, List.copyOf(merged.values()));
  }

  /**
   * The server records a key that was applied as a Secret's stringData there, and stores it under
   * data.
   */
  public static KubeObject withStringDataAsData(KubeObject object) {
    return object.gvk().groupKind().equals("Secret") && areRecorded(object)
        ? withEntries(
            object,
            entries(object).stream()
                .map(entry -> entry.withFields(asStored(entry.fields(), object)))
                .toList())
        : object;
  }

  static FieldSet asStored(FieldSet fields, KubeObject object) {
    return object.gvk().groupKind().equals("Secret")
        ? fields.renamed("stringData", "data")
        : fields;
  }

  /** Whether only this manager's applies were recorded in another API version than the object's. */
  public static boolean hasChangedVersion(KubeObject object, String manager) {
    return !otherVersions(object, appliedBy(manager)).isEmpty()
        && otherVersions(object, appliedBy(manager).negate().and(entry -> !entry.isOfStatus()))
            .isEmpty();
  }

  /** Whether the server records ownership for this object. Some aggregated APIs do not. */
  static boolean areRecorded(KubeObject object) {
    return PATH.find(object.view()) != null;
  }

  /** Chooses the entry of a manager's applies to the object itself. */
  public static Predicate<Entry> appliedBy(String manager) {
    return entry -> entry.isApply() && entry.manager().equals(manager);
  }

  /** Whether a manager has applied some of the object's fields, or nobody has applied any. */
  public static boolean isAppliedBy(KubeObject object, String manager) {
    return entries(object).stream().anyMatch(appliedBy(manager))
        || entries(object).stream().noneMatch(Entry::isApply);
  }

  /** Whether another manager owns content of a ConfigMap or Secret. */
  public static boolean othersOwnData(KubeObject object, String manager) {
    FieldSet theirs = fields(entry -> !entry.manager().equals(manager), object);
    return Stream.of("data", "binaryData", "stringData")
        .anyMatch(name -> theirs.field(name) != null);
  }

  /** The fields of the chosen entries of these objects, together. */
  public static FieldSet fields(Predicate<Entry> chosen, KubeObject... objects) {
    return Stream.of(objects)
        .flatMap(object -> entries(object).stream())
        .filter(chosen)
        .map(Entry::fields)
        .reduce(FieldSet.EMPTY, FieldSet::union);
  }

  /** The managers that own a field because they applied it. */
  public static Set<String> appliersOf(KubeObject object, FieldPath field) {
    return entries(object).stream()
        .filter(entry -> entry.isApply() && entry.fields().paths().contains(field))
        .map(Entry::manager)
        .collect(toSet());
  }

  /** The managers of each field that has no owned fields below it. */
  public static Map<FieldPath, Set<String>> of(KubeObject object) {
    Map<FieldPath, Set<String>> owners = new LinkedHashMap<>();
    for (Entry entry : entries(object)) {
      for (FieldPath field : entry.fields().paths()) {
        owners.computeIfAbsent(field, f -> new TreeSet<>()).add(entry.manager());
      }
    }
    return owners;
  }

  /**
   * The fields whose managers changed in an apply by this one. Others' concurrent writes are left
   * out.
   */
  public static List<Move> moves(KubeObject before, KubeObject after, String manager) {
    Map<FieldPath, Set<String>> now = of(after);
    List<Move> moves = new ArrayList<>();
    Set<FieldPath> valueSets = fields(entry -> true, after).valueSets();
    of(before)
        .forEach(
            (field, from) -> {
              Set<String> to = now.getOrDefault(field, Set.of());
              if (to.equals(from)) {
                return;
              }
              // Each manager of a set of values, such as finalizers, has its own.
              boolean besides =
                  valueSets.contains(field)
                      && to.containsAll(from)
                      && !Json.equal(before.get(field).orElse(null), after.get(field).orElse(null));
              if (!to.isEmpty()
                  && !besides
                  && (from.contains(manager) != to.contains(manager)
                      || (to.contains(manager) && !to.containsAll(from)))) {
                moves.add(new Move(field, List.copyOf(from), List.copyOf(to)));
              }
            });
    return moves;
  }

  /** Whether a manager is one of Kubernetes' own, which write to everybody's objects. */
  public static boolean isControlPlane(String manager) {
    return CONTROL_PLANE.matcher(manager).matches();
  }

  /** The managers of anything but the status. */
  public static Set<String> managers(KubeObject object) {
    return entries(object).stream()
        .filter(entry -> !entry.isOfStatus())
        .map(Entry::manager)
        .collect(toSet());
  }

  /** The managers of a field that has none below it. */
  public static Set<String> managersOf(KubeObject object, FieldPath field) {
    return entries(object).stream()
        .filter(entry -> entry.fields().paths().contains(field))
        .map(Entry::manager)
        .collect(toSet());
  }

  /** Whether the control plane, and nobody else, has set a field and all in it. */
  public static boolean isSetByControlPlane(KubeObject object, FieldPath field) {
    Set<String> managers = managersWithin(object, field);
    return !managers.isEmpty() && managers.stream().allMatch(ManagedFields::isControlPlane);
  }

  /** Whether the control plane has scaled the object, as it does for an autoscaler. */
  public static boolean isAutoscaled(KubeObject object) {
    return entries(object).stream()
        .anyMatch(
            entry ->
                Json.text(entry.json, "subresource").equals("scale")
                    && isControlPlane(entry.manager()));
  }

  /**
   * The Helm release that an object is marked as a member of, unless only these managers say so.
   */
  public static Optional<String> helmRelease(KubeObject object, Set<String> ours) {
    return object
        .get(SetMarks.HELM_RELEASE)
        .filter(
            name -> {
              Set<String> managers = managersOf(object, SetMarks.HELM_RELEASE);
              return managers.isEmpty() || !ours.containsAll(managers);
            })
        .map(
            name ->
                "Helm release "
                    + object.annotations().getOrDefault("meta.helm.sh/release-namespace", "")
                    + "/"
                    + Json.text(name));
  }

  /** Whether a field, and all in it, is this manager's alone. */
  public static boolean isOwnedOnlyBy(KubeObject object, FieldPath field, String manager) {
    Set<String> managers = managersWithin(object, field);
    return managers.equals(Set.of(manager))
        || (managers.isEmpty()
            && managers(object).equals(Set.of(manager))
            && !field.startsWith(FieldPath.of("status")));
  }

  private static Set<String> managersWithin(KubeObject object, FieldPath field) {
    KubeObject without = object.without(field);
    return of(object).entrySet().stream()
        .filter(
            owned ->
                object.get(owned.getKey()).isPresent() && without.get(owned.getKey()).isEmpty())
        .flatMap(owned -> owned.getValue().stream())
        .collect(toSet());
  }

  /** Whether an object may have a field, as far as its metadata tells. */
  public static boolean mayHave(KubeObject metadata, FieldPath field) {
    return managers(metadata).isEmpty()
        || of(metadata).keySet().stream()
            .anyMatch(owned -> owned.startsWith(field) || field.startsWith(owned));
  }
}
