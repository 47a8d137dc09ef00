package io.kubedyn.apply;

import com.google.gson.JsonObject;
import io.kubedyn.apply.ApplyLog.Read;
import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.secret.SecretMask;
import io.kubedyn.internal.fields.FieldPattern;
import io.kubedyn.internal.fields.IgnoredFields;
import io.kubedyn.internal.fields.LocalApply;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.fields.OwnedValue;
import io.kubedyn.internal.normalize.EmptyValues;
import io.kubedyn.internal.normalize.ServerSetFields;
import io.kubedyn.internal.order.Identity;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * One call of {@link Applier#drift}: a forced dry run, whose results are compared with what it
 * read.
 */
final class DriftCheck {
  private static final Pattern CONTROL_PLANE =
      Pattern.compile(
          "kube-(apiserver|controller-manager|scheduler)|kubelet|k3s|clusterrole-aggregation-controller|kubedyn-applyset");

  private final ApplySettings settings;
  private final boolean hasHooks;
  private final Map<Identity, Read> reads = new ConcurrentHashMap<>();

  DriftCheck(ApplySettings given) {
    this.hasHooks = given.followsAnnotations;
    Amender recorder =
        (desired, live) -> {
          reads.put(Identity.of(desired.ref()), new Read(desired, live));
          return desired;
        };
    this.settings =
        given.with(
            s -> {
              s.dryRun = true;
              s.followsAnnotations = false;
              s.rollsBack = false;
              s.force = true;
              s.continueOnError = true;
              s.refusesOtherSets = false;
              s.patience = Duration.ZERO;
              s.ownership = OwnershipPolicy.share();
              s.recreated = List.of();
              s.createOnly = List.of();
              s.amenders = Settings.plus(s.amenders, recorder);
            });
  }

  List<Drift> run(List<KubeObject> objects) {
    ApplyReport report;
    try (ApplySession session = new ApplySession("")) {
      // Hooks are no part of the release, and no wave may hold up the check of another.
      report =
          session.apply(
              settings,
              hasHooks
                  ? objects.stream().filter(object -> !Hook.isAnnotated(object)).toList()
                  : objects);
    } catch (ApplyException e) {
      report = e.report();
      if (!report.notAttempted().isEmpty() || reads.isEmpty()) {
        throw e;
      }
    }
    return report.changes().stream().filter(Change::isOfMember).map(this::drift).toList();
  }

  private Drift drift(Change change) {
    Read read = reads.get(Identity.of(change.ref()));
    KubeException failure = change.failure().orElse(null);
    if (read == null || read.live().isEmpty()) {
      boolean absent = read != null || change.action() == Action.CREATED;
      return new Drift(
          change.ref(),
          absent,
          List.of(),
          absent
              ? null
              : Objects.requireNonNullElseGet(failure, () -> new KubeException(change.toString())));
    }
    KubeObject live = ManagedFields.withStringDataAsData(read.live().get());
    return new Drift(
        change.ref(),
        false,
        settings.isOnlyCreatedIfAbsent(read.desired())
            ? List.of()
            : fields(read.desired(), live, change),
        failure);
  }

  private List<FieldChange> fields(KubeObject desired, KubeObject live, Change change) {
    ResourceType type = settings.cluster.mapper().resolve(live.gvk());
    List<FieldPattern> left = settings.leftFields(desired);
    KubeObject asked = IgnoredFields.leave(desired, live, left, settings.fieldManager);
    JsonObject meant = asked.toJsonTree();
    EmptyValues.remove(meant);
    LocalApply ofInput =
        new LocalApply(KubeObject.owning(meant), live, settings.fieldManager, type);
    // The server's answer spells values as they are stored. Without one, the input must do.
    KubeObject expected =
        change.object().map(answer -> answer.without("metadata.managedFields")).orElse(asked);
    Map<FieldPath, Set<String>> managers = new LinkedHashMap<>();
    new LocalApply(ServerSetFields.withoutServerFields(expected), live, settings.fieldManager, type)
        .differences()
        .forEach(difference -> managers.put(difference.path(), difference.managers()));
    Set<FieldPath> differing = Set.copyOf(managers.keySet());
    KubeObject checked = IgnoredFields.blanked(live, desired, left);
    ofInput.dropped().forEach(field -> managers.putIfAbsent(field.path(), Set.of()));
    ofInput.leftovers().stream()
        .map(LocalApply.Leftover::value)
        .flatMap(OwnedValue::partsOfOthers)
        .filter(
            part ->
                !part.others().stream().allMatch(CONTROL_PLANE.asMatchPredicate())
                    && checked.get(part.path()).filter(value -> !value.isJsonNull()).isPresent())
        .forEach(part -> managers.putIfAbsent(part.path(), part.others()));
    if (managers.isEmpty()) {
      return change.fields(); // What no single field shows, such as another order in a list.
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
                new FieldChange(
                    field.getKey(),
                    shownBefore.get(field.getKey()).orElse(null),
                    differing.contains(field.getKey())
                        ? shownAfter.get(field.getKey()).orElse(null)
                        : null,
                    List.copyOf(field.getValue())))
        .toList();
  }
}
