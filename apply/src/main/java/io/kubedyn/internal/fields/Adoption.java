package io.kubedyn.internal.fields;

import static java.util.stream.Collectors.toMap;

import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.internal.fields.ManagedFields.Entry;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.normalize.Quantities;
import io.kubedyn.internal.normalize.SetMarks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Hands other managers' fields to ours, which alone can then remove them.
 *
 * @param named the managers whose fields are taken
 * @param takesOver whether to take all that Helm, a prune set and client-side {@code kubectl apply}
 *     wrote, under whatever name
 */
public record Adoption(String manager, Predicate<String> named, boolean takesOver) {
  private static final FieldSet LAST_APPLIED_ALONE =
      annotations("kubectl.kubernetes.io/last-applied-configuration");
  private static final FieldSet HELM_MARKS =
      annotations("meta.helm.sh/release-name", "meta.helm.sh/release-namespace");

  static final FieldPath LAST_APPLIED =
      FieldPath.of("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration");

  /** The manager of a repair's patch. Its fields are always taken, also after a run that died. */
  public String repairManager() {
    return manager.substring(0, Math.min(manager.length(), 120)) + "-repair";
  }

  /**
   * The object with its {@code managedFields} rewritten; the same object if there is nothing to
   * move.
   */
  public KubeObject migrated(KubeObject live) {
    return migrated(live, entry -> true);
  }

  /**
   * Moves the fields that were recorded in one API version. Our entry has a single version, and
   * only an apply converts it, so each further version needs another round.
   *
   * @param applied whether our entry holds just what is about to be applied again
   */
  public KubeObject nextRound(KubeObject live, boolean applied) {
    List<Entry> entries = ManagedFields.entries(live);
    List<String> versions =
        entries.stream()
            .filter(entry -> !partToTake(entry, live).isEmpty())
            .map(Entry::apiVersion)
            .toList();
    Optional<String> ours =
        entries.stream()
            .filter(ManagedFields.appliedBy(manager))
            .map(Entry::apiVersion)
            .findFirst();
    String preferred = ours.orElse(live.apiVersion());
    String version =
        versions.isEmpty() || versions.contains(preferred) || (ours.isPresent() && !applied)
            ? preferred
            : versions.get(0);
    return migrated(live, entry -> entry.apiVersion().equals(version));
  }

  private KubeObject migrated(KubeObject live, Predicate<Entry> due) {
    List<Entry> entries = new ArrayList<>();
    List<Entry> moved = new ArrayList<>();
    for (Entry entry : ManagedFields.entries(live)) {
      FieldSet taken = due.test(entry) ? partToTake(entry, live) : FieldSet.EMPTY;
      if (taken.isEmpty()) {
        entries.add(entry);
        continue;
      }
      moved.add(entry.withFields(ManagedFields.asStored(taken, live)));
      FieldSet rest = entry.fields().minus(taken);
      if (!rest.isEmpty()) {
        entries.add(entry.withFields(rest));
      }
    }
    if (moved.isEmpty()) {
      return live;
    }
    entries.removeIf(ManagedFields.appliedBy(manager));
    FieldSet all =
        moved.stream()
            .map(Entry::fields)
            .reduce(
                ManagedFields.asStored(
                    ManagedFields.fields(ManagedFields.appliedBy(manager), live), live),
                FieldSet::union);
    entries.add(moved.get(0).asAppliedBy(manager).withFields(all));
    return ManagedFields.withEntries(live, entries);
  }

  private FieldSet partToTake(Entry entry, KubeObject object) {
    if (ManagedFields.appliedBy(manager).test(entry)) {
      // Helm applies a Secret's stringData as it is, and a key that is recorded there would never
      // be removed.
      return object.gvk().groupKind().equals("Secret") && entry.fields().field("stringData") != null
          ? entry.fields()
          : FieldSet.EMPTY;
    }
    if (entry.isOfStatus()) {
      return FieldSet.EMPTY;
    }
    if (named.test(entry.manager()) || entry.manager().equals(repairManager())) {
      return entry.fields();
    }
    if (entry.manager().equals(manager)) {
      // What we edited and now also apply must go when the input drops it. The rest of an edit
      // stays.
      return entry.fields().shared(ManagedFields.fields(ManagedFields.appliedBy(manager), object));
    }
    // The server gives this manager every field that an object had before its fields were tracked,
    // whoever wrote it. Only the last-applied annotation tells which were kubectl's.
    if (entry.manager().equals("before-first-apply")) {
      FieldSet ofKubectl =
          lastApplied(object)
              .map(written -> written.with(LAST_APPLIED, object.get(LAST_APPLIED).orElseThrow()))
              .map(
                  written ->
                      Projection.stillAsWritten(
                          entry.fields(),
                          Quantities.normalize(written.toJsonTree()),
                          Quantities.normalize(object.toJsonTree())))
              .orElse(FieldSet.EMPTY);
      return takesOver
          ? ofKubectl.union(entry.fields().shared(HELM_MARKS))
          : withoutLastApplied(ofKubectl);
    }
    if (takesOver
        && object.get(SetMarks.HELM_RELEASE).isPresent()
        && entry.fields().paths().contains(SetMarks.HELM_RELEASE)) {
      return entry.fields();
    }
    if (takesOver && entry.isApply() && entry.fields().paths().contains(SetMarks.MEMBER_LABEL)) {
      return entry.fields();
    }
    boolean clientSide =
        entry.isUpdate()
            && (entry.manager().equals("kubectl-client-side-apply")
                || (object.get(LAST_APPLIED).isPresent()
                    && entry.fields().paths().contains(LAST_APPLIED)));
    return !clientSide
        ? FieldSet.EMPTY
        : takesOver ? entry.fields() : withoutLastApplied(entry.fields());
  }

  /**
   * As after {@code kubectl apply --server-side}, the annotation stays, so that client-side apply
   * still works.
   */
  private static FieldSet withoutLastApplied(FieldSet fields) {
    return fields.minus(LAST_APPLIED_ALONE);
  }

  private static FieldSet annotations(String... keys) {
    return FieldSet.parse(
        Models.toTree(
            Map.of(
                "f:metadata",
                Map.of(
                    "f:annotations",
                    Stream.of(keys).collect(toMap(key -> "f:" + key, key -> Map.of()))))));
  }

  private static Optional<KubeObject> lastApplied(KubeObject object) {
    try {
      return object
          .get(LAST_APPLIED)
          .map(text -> Desired.of(KubeObject.fromJson(Json.text(text)), Map.of()));
    } catch (InvalidInputException e) {
      return Optional.empty();
    }
  }
}
