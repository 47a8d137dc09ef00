package io.kubedyn.apply.internal.fields;

import io.kubedyn.apply.internal.fields.ManagedFields.Entry;
import io.kubedyn.apply.internal.normalize.Desired;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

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
    List<Entry> entries = ManagedFields.entries(live);
    if (entries.stream().noneMatch(Adoption::isClientSide)) {
      return live;
    }
    Predicate<Entry> merged = ManagedFields.appliedBy(manager).or(Adoption::isClientSide);
    Entry ours =
        entries.stream()
            .filter(merged)
            .findFirst()
            .orElseThrow()
            .asAppliedBy(manager)
            .withFields(ManagedFields.fields(merged, live));
    return ManagedFields.withEntries(
        live, Stream.concat(entries.stream().filter(merged.negate()), Stream.of(ours)).toList());
  }

  /**
   * For a dry run, which cannot store the migration: its result, less the fields that the migration
   * would have let the apply remove.
   */
  public static KubeObject withoutLeftovers(KubeObject result, KubeObject desired, String manager) {
    KubeObject written = lastApplied(result).orElse(null);
    Set<FieldPath> kept = new HashSet<>();
    Set<FieldPath> clientSide = new LinkedHashSet<>();
    ManagedFields.entries(result)
        .forEach(entry -> (isClientSide(entry) ? clientSide : kept).addAll(entry.fields().paths()));
    KubeObject cleaned = migrated(result, manager);
    for (FieldPath field : clientSide) {
      // What was never written down is a default, which would come back.
      if (written != null && written.get(field).isPresent() && !kept.contains(field)) {
        FieldPath outermost = field;
        for (FieldPath above = field.parent().orElse(null);
            above != null && desired.get(above).isEmpty() && kept.stream().noneMatch(below(above));
            above = above.parent().orElse(null)) {
          outermost = above;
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

  private static boolean isClientSide(Entry entry) {
    return entry.isUpdate()
        && (Set.of("kubectl-client-side-apply", "before-first-apply").contains(entry.manager())
            || entry.fields().paths().contains(LAST_APPLIED));
  }
}
