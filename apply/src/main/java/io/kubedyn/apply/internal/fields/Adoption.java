package io.kubedyn.apply.internal.fields;

import com.google.gson.JsonElement;
import io.kubedyn.apply.internal.fields.ManagedFields.Entry;
import io.kubedyn.apply.internal.normalize.Desired;
import io.kubedyn.apply.internal.normalize.Quantities;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Hands the fields of client-side {@code kubectl apply} to our manager, which alone can then remove
 * them.
 */
public final class Adoption {
  static final FieldPath LAST_APPLIED =
      FieldPath.of("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration");

  private Adoption() {}

  /**
   * The object with its {@code managedFields} rewritten; the same object if there is nothing to
   * move.
   */
  public static KubeObject migrated(KubeObject live, String manager) {
    List<Entry> others = new ArrayList<>();
    List<Entry> ours = new ArrayList<>();
    boolean moved = false;
    for (Entry entry : ManagedFields.entries(live)) {
      FieldSet taken = clientSidePart(entry, live);
      if (ManagedFields.appliedBy(manager).test(entry)) {
        ours.add(entry);
      } else if (taken.isEmpty()) {
        others.add(entry);
      } else {
        moved = true;
        ours.add(entry.withFields(taken));
        FieldSet rest = entry.fields().minus(taken);
        if (!rest.isEmpty()) {
          others.add(entry.withFields(rest));
        }
      }
    }
    if (!moved) {
      return live;
    }
    FieldSet all = ours.stream().map(Entry::fields).reduce(FieldSet.EMPTY, FieldSet::union);
    others.add(ours.get(0).asAppliedBy(manager).withFields(all));
    return ManagedFields.withEntries(live, others);
  }

  /**
   * For a dry run, which cannot store the migration: its result, less the fields that the migration
   * would have let the apply remove.
   */
  public static KubeObject withoutLeftovers(KubeObject result, KubeObject desired, String manager) {
    KubeObject written = lastApplied(result).orElse(null);
    Set<FieldPath> kept = new HashSet<>();
    Set<FieldPath> clientSide = new LinkedHashSet<>();
    Set<FieldPath> untracked = new HashSet<>();
    for (Entry entry : ManagedFields.entries(result)) {
      FieldSet taken = clientSidePart(entry, result);
      clientSide.addAll(taken.paths());
      (isUntracked(entry) ? untracked : kept).addAll(entry.fields().minus(taken).paths());
    }
    KubeObject cleaned = migrated(result, manager);
    for (FieldPath field : clientSide) {
      // What was never written down is a default, which would come back.
      if (written != null && written.get(field).isPresent() && !kept.contains(field)) {
        FieldPath outermost = field;
        for (FieldPath above = field.parent().orElse(null);
            above != null && desired.get(above).isEmpty() && kept.stream().noneMatch(below(above));
            above = above.parent().orElse(null)) {
          // A list element goes whole, with the defaults that the server gave it.
          if (untracked.stream().noneMatch(below(above)) || isElement(above, result)) {
            outermost = above;
          }
        }
        cleaned = cleaned.without(outermost);
      }
    }
    return cleaned;
  }

  private static Predicate<FieldPath> below(FieldPath path) {
    return field -> field.startsWith(path);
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

  private static boolean isElement(FieldPath path, KubeObject object) {
    return path.parent().flatMap(object::get).filter(JsonElement::isJsonArray).isPresent();
  }

  /** The fields of an entry that client-side {@code kubectl apply} is known to have written. */
  private static FieldSet clientSidePart(Entry entry, KubeObject object) {
    if (isUntracked(entry)) {
      return lastApplied(object)
          .map(written -> written.with(LAST_APPLIED, object.get(LAST_APPLIED).orElseThrow()))
          .map(
              written ->
                  Projection.stillAsWritten(
                      entry.fields(),
                      Quantities.normalize(written.toJsonTree()),
                      Quantities.normalize(object.toJsonTree())))
          .orElse(FieldSet.EMPTY);
    }
    boolean clientSide =
        entry.isUpdate()
            && (entry.manager().equals("kubectl-client-side-apply")
                || entry.fields().paths().contains(LAST_APPLIED));
    return clientSide ? entry.fields() : FieldSet.EMPTY;
  }

  /**
   * The server gives this manager every field that an object had before its fields were tracked,
   * whoever wrote it. Only the last-applied annotation tells which were kubectl's.
   */
  private static boolean isUntracked(Entry entry) {
    return entry.isUpdate() && entry.manager().equals("before-first-apply");
  }
}
