package io.kubedyn.internal.fields;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * What to apply to put an object back as it was, without undoing what others have done since.
 *
 * @param notes what is not put back, and why
 */
public record PreviousState(KubeObject object, List<String> notes) {
  private static final FieldPath STORAGE = FieldPath.parse("spec.resources.requests.storage");

  /** {@code now} is null if the object was deleted to be recreated. */
  public static PreviousState of(
      KubeObject before, @Nullable KubeObject now, String manager, ResourceType type) {
    Predicate<ManagedFields.Entry> ours = ManagedFields.appliedBy(manager);
    FieldSet theirs = ManagedFields.fields(ours.negate(), before);
    // What a forced apply took from others would otherwise fall to its default, and not to their
    // value.
    FieldSet lost =
        now == null ? FieldSet.EMPTY : theirs.minus(ManagedFields.fields(ours.negate(), now));
    FieldSet taken = now == null ? lost : lost.shared(ManagedFields.fields(ours, now));
    KubeObject object =
        OwnedFields.part(before, ManagedFields.fields(ours, before).union(taken), theirs);
    List<String> notes = new ArrayList<>();
    if (now == null) {
      return new PreviousState(object, notes);
    }
    for (LocalApply.Difference difference :
        new LocalApply(object, now, manager, type).differences()) {
      if (!difference.managers().isEmpty()) {
        object = object.without(difference.path());
        notes.add(
            difference.path()
                + " is left as "
                + String.join(" and ", difference.managers())
                + " set it");
      } else if (difference.path().equals(STORAGE)
          && now.gvk().groupKind().equals("PersistentVolumeClaim")) {
        object = object.with(STORAGE, difference.before());
        notes.add("a claim cannot shrink, so its size stays");
      }
    }
    return new PreviousState(object, notes);
  }

  /**
   * A Service with the node ports and the address that the server had given it, unless it still has
   * them.
   */
  public static KubeObject withAllocations(
      KubeObject object, KubeObject before, Optional<KubeObject> now) {
    if (!object.gvk().groupKind().equals("Service")) {
      return object;
    }
    List<FieldPath> fields =
        new ArrayList<>(
            List.of(
                FieldPath.of("spec", "clusterIP"), FieldPath.of("spec", "healthCheckNodePort")));
    for (JsonObject port : Json.objects(object.get("spec.ports").orElse(null))) {
      // A port may lack a name only if it is the only one.
      FieldPath ports = FieldPath.of("spec", "ports");
      String name = Json.text(port, "name");
      fields.add(
          (name.isEmpty() ? ports.element(0) : ports.element(Map.of("name", name)))
              .child("nodePort"));
    }
    KubeObject result = object;
    for (FieldPath field : fields) {
      Optional<JsonElement> value = before.get(field);
      if (value.isPresent() && !value.equals(now.flatMap(live -> live.get(field)))) {
        result = result.with(field, value.get());
      }
    }
    return result;
  }

  /**
   * The object with the fields that our manager forced, adopted or put back handed back, so that
   * its next apply leaves them.
   */
  public static KubeObject withFormerOwners(KubeObject before, KubeObject now, String manager) {
    Predicate<ManagedFields.Entry> ours = ManagedFields.appliedBy(manager);
    FieldSet gained = ManagedFields.fields(ours, now).minus(ManagedFields.fields(ours, before));
    FieldSet returned = gained.shared(ManagedFields.fields(ours.negate(), before));
    if (gained.isEmpty()) {
      return now;
    }
    Map<List<String>, ManagedFields.Entry> entries = new LinkedHashMap<>();
    Stream.concat(
            ManagedFields.entries(now).stream()
                .map(
                    entry ->
                        ours.test(entry) ? entry.withFields(entry.fields().minus(gained)) : entry),
            ManagedFields.entries(before).stream()
                .filter(ours.negate())
                .map(entry -> entry.withFields(entry.fields().shared(returned))))
        .filter(entry -> !entry.fields().isEmpty())
        .forEach(
            entry ->
                entries.merge(
                    entry.key(), entry, (a, b) -> a.withFields(a.fields().union(b.fields()))));
    return ManagedFields.withEntries(now, List.copyOf(entries.values()));
  }
}
