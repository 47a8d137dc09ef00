package io.kubedyn.apply.internal.run;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.apply.internal.input.Preflight;
import io.kubedyn.apply.internal.input.RuleCheck;
import io.kubedyn.apply.internal.input.SortedInput;
import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.write.Precondition;
import io.kubedyn.apply.internal.write.WriteContext;
import io.kubedyn.apply.internal.write.WriteRules;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.secret.SecretMask;
import io.kubedyn.internal.fields.Diff;
import io.kubedyn.internal.fields.FieldPattern;
import io.kubedyn.internal.fields.IgnoredFields;
import io.kubedyn.internal.fields.LocalApply;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.fields.OwnedFields;
import io.kubedyn.internal.fields.OwnedValue;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.normalize.EmptyValues;
import io.kubedyn.internal.normalize.SemanticEquality;
import io.kubedyn.internal.normalize.ServerDefaults;
import io.kubedyn.internal.normalize.ServerSetFields;
import io.kubedyn.internal.order.Stage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds drift by a forced dry run, whose results are compared with what it read. */
public final class DriftCheck {
  /** How one object differs, or why that is not known. */
  public record Finding(
      ObjectRef ref, boolean absent, List<Diff.Field> fields, Optional<KubeException> failure) {}

  private final Cluster cluster;
  private final WriteRules rules;
  private final Journal journal;
  private final WriteContext context;

  private DriftCheck(RunSettings settings, Journal journal, List<KubeObject> members) {
    this.context =
        WriteContext.alone(
            settings.cluster(),
            true,
            members.stream()
                .map(object -> Desired.placed(object, true, settings.writes().namespace()))
                .toList());
    this.cluster = settings.cluster();
    this.rules = settings.writes();
    this.journal = journal;
  }

  /**
   * Throws if the input is invalid, or the check could not be finished. The rules must force the
   * apply.
   */
  public static List<Finding> run(
      RunSettings given, Inventory inventory, List<KubeObject> objects, Journal journal) {
    // Hooks are no members, and no wave may hold up the check of another.
    List<KubeObject> members = new SortedInput(objects, given.order()).members();
    RunSettings settings =
        new RunSettings(
            given.cluster(),
            true,
            given.timeout(),
            Preflight.Order.NOT_READ,
            given.writes(),
            given.waits(),
            true,
            RunSettings.Undo.NEVER,
            given.listener(),
            given.listLife(),
            new RuleCheck.Others(objects, false),
            Optional.empty());
    try (ApplyGroup group = new ApplyGroup(inventory)) {
      group.apply(settings, Precondition.NONE, members, journal);
    } catch (KubeException e) {
      if (journal.entries().stream().anyMatch(entry -> entry.outcome() == Outcome.NOT_ATTEMPTED)
          || journal.entries().stream().allMatch(entry -> journal.readOf(entry.ref()).isEmpty())) {
        throw e;
      }
    }
    return journal.entries().stream()
        .filter(Entry::isOfMember)
        .map(new DriftCheck(settings, journal, members)::finding)
        .toList();
  }

  private Finding finding(Entry entry) {
    // An object cannot be compared with an input in a version that is not served yet.
    Journal.Read read =
        journal
            .readOf(entry.ref())
            .filter(
                found ->
                    found.live().stream()
                        .allMatch(live -> live.gvk().equals(found.desired().gvk())))
            .orElse(null);
    if (read == null || read.live().isEmpty()) {
      boolean absent = read != null || entry.outcome() == Outcome.CREATED;
      return new Finding(
          entry.ref(),
          absent,
          List.of(),
          absent
              ? Optional.empty()
              : entry
                  .failure()
                  .or(
                      () ->
                          Optional.of(
                              new KubeException(
                                  entry.ref() + " could not be checked: " + entry.message()))));
    }
    KubeObject live = ManagedFields.withStringDataAsData(read.live().get());
    return new Finding(
        entry.ref(),
        false,
        rules.objects().isOnlyCreatedIfAbsent(read.desired())
            ? entry.changes()
            : withScale(fields(read.desired(), live, entry), read.desired(), live),
        entry.failure());
  }

  private List<Diff.Field> fields(KubeObject desired, KubeObject live, Entry entry) {
    ResourceType type = cluster.mapper().resolve(live.gvk());
    List<FieldPattern> left = context.leftFields(rules, desired, live, type);
    KubeObject asked = IgnoredFields.leave(desired, live, left, rules.fieldManager());
    JsonObject meant = asked.toJsonTree();
    EmptyValues.remove(meant);
    LocalApply ofInput = new LocalApply(KubeObject.owning(meant), live, rules.fieldManager(), type);
    // The server's answer spells values as they are stored. Without one, the input must do.
    KubeObject expected =
        entry.object().map(answer -> answer.without("metadata.managedFields")).orElse(asked);
    Map<FieldPath, Set<String>> managers = new LinkedHashMap<>();
    new LocalApply(ServerSetFields.withoutServerFields(expected), live, rules.fieldManager(), type)
        .differences().stream()
            .filter(
                difference ->
                    entry.object().isPresent()
                        || !(isRespelt(live, difference)
                            || lacksOnlyDefaults(live, difference, type)))
            .forEach(difference -> managers.put(difference.path(), difference.managers()));
    Set<FieldPath> differing = Set.copyOf(managers.keySet());
    KubeObject checked = IgnoredFields.blanked(live, desired, left);
    ofInput.dropped().forEach(field -> managers.putIfAbsent(field.path(), Set.of()));
    ofInput.leftovers().stream()
        .map(LocalApply.Leftover::value)
        .flatMap(OwnedValue::partsOfOthers)
        .filter(
            part ->
                !part.others().stream().allMatch(ManagedFields::isControlPlane)
                    // An adopted manager's create also owns the server's defaults, which an apply
                    // leaves.
                    && !(part.others().stream().allMatch(rules.adoption().named())
                        && expected.get(part.path()).equals(live.get(part.path())))
                    && checked.get(part.path()).filter(value -> !value.isJsonNull()).isPresent())
        .forEach(part -> managers.putIfAbsent(part.path(), part.others()));
    if (managers.isEmpty()) {
      return entry.changes(); // What no single field shows, such as another order in a list.
    }
    JsonObject before = live.toJsonTree();
    JsonObject after = expected.toJsonTree();
    if (live.gvk().groupKind().equals("Secret")) {
      SecretMask.maskBoth(before, after);
    }
    KubeObject shownBefore = KubeObject.owning(before);
    KubeObject shownAfter = KubeObject.owning(after);
    return managers.entrySet().stream()
        .map(
            field ->
                new Diff.Field(
                    field.getKey(),
                    shownBefore.get(field.getKey()).orElse(null),
                    differing.contains(field.getKey())
                        ? shownAfter.get(field.getKey()).orElse(null)
                        : null,
                    List.copyOf(field.getValue())))
        .toList();
  }

  /**
   * A list that is owned as a whole, such as the claim templates, is stored with defaults in it.
   */
  private boolean lacksOnlyDefaults(
      KubeObject live, LocalApply.Difference difference, ResourceType type) {
    return difference.after().isJsonArray()
        && OwnedFields.isAsAsked(
            OwnedFields.ownedPart(live, rules.fieldManager())
                .with(difference.path(), difference.after()),
            live,
            rules.fieldManager(),
            type,
            ServerDefaults.of(live.gvk(), Optional.empty()));
  }

  private static boolean isRespelt(KubeObject live, LocalApply.Difference difference) {
    return difference.before() != null
        && difference.after().isJsonPrimitive()
        && SemanticEquality.equal(live, live.with(difference.path(), difference.after()));
  }

  /**
   * Without replicas in the manifest, a fresh install runs one pod. The server records no manager
   * for a number that is scaled to zero.
   */
  private List<Diff.Field> withScale(List<Diff.Field> fields, KubeObject desired, KubeObject live) {
    FieldPath replicas = FieldPath.of("spec", "replicas");
    List<Diff.Field> others =
        fields.stream().filter(field -> !field.path().equals(replicas)).toList();
    if (Stage.of(live.gvk()) != Stage.WORKLOADS
        || desired.get(replicas).isPresent()
        || live.integer("spec.replicas").orElse(1) == 1
        || rules.objects().leftFields(desired).stream()
            .anyMatch(left -> left.keys().equals(replicas.keys()))) {
      return fields;
    }
    return context.autoscalers().targets(live).orElse(ManagedFields.isAutoscaled(live))
        ? others
        : others.size() < fields.size()
            ? fields
            : Settings.plus(
                fields,
                new Diff.Field(replicas, live.get(replicas).orElseThrow(), new JsonPrimitive(1)));
  }
}
