package io.kubedyn.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;

import io.kubedyn.apply.internal.applyset.SetParent;
import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.Hook.Event;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Removal;
import io.kubedyn.delete.internal.guard.RemovalSettings;
import io.kubedyn.delete.internal.run.DeleteLog;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.edit.Edits;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.fields.OwnedFields;
import io.kubedyn.internal.fields.PreviousState;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Stage;
import io.kubedyn.sweep.Gap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;

/** Undoes one failed apply, from what it read before it wrote. For one use. */
final class Rollback {
  private final RunContext failed;
  private final RunContext run;
  private final ApplySettings settings;
  private final HookRunner hooks;

  Rollback(RunContext failed, List<Hook> hooks) {
    this.failed = failed;
    this.run = failed.afterFailure();
    this.settings = failed.settings;
    this.hooks = new HookRunner(run, hooks);
  }

  /** Never throws for the cluster's sake: the caller has the first failure to throw. */
  ApplyReport run() {
    List<Change> changes = failed.log.report().changes();
    changes.stream()
        .filter(change -> change.hook().isPresent())
        .forEach(
            hook ->
                run.log.putAside(
                    Change.of(hook.ref(), hook.origin().orElse(null), Action.SKIPPED)
                        .withMessage("what a hook did cannot be undone")));
    List<Change> written =
        changes.stream()
            .filter(
                change ->
                    change.isOfMember()
                        && change.action() != Action.UNCHANGED
                        && failed.log.readOf(change.ref()).isPresent())
            .toList();
    try {
      if (!written.isEmpty()) {
        undo(written, Deadline.after(settings.timeout));
      }
      return run.log.report();
    } catch (KubeException e) {
      return run.log.report().endedBy(String.valueOf(e.getMessage()));
    }
  }

  private void undo(List<Change> written, Deadline deadline) {
    run.within(deadline, () -> run.progress.stage("rolling back"));
    hooks.expect(Set.of(Event.PRE_ROLLBACK));
    written.stream()
        .filter(change -> change.action() != Action.FAILED)
        .forEach(change -> run.log.expect(change.ref(), ""));
    hooks.run(Set.of(Event.PRE_ROLLBACK), deadline);
    // Webhooks come first, since the failed release's may refuse all the rest.
    Map<Boolean, List<Change>> intercepts =
        written.stream()
            .collect(partitioningBy(change -> Stage.of(change.ref().gvk()) == Stage.EXTENSIONS));
    for (List<Change> part :
        List.of(requireNonNull(intercepts.get(true)), requireNonNull(intercepts.get(false)))) {
      run.within(
          deadline,
          () -> {
            part.stream()
                .filter(change -> before(change).isPresent())
                .collect(groupingBy(change -> Stage.of(change.ref().gvk()), TreeMap::new, toList()))
                .values()
                .forEach(stage -> settings.operations().forEach(stage, this::restore));
            delete(part.stream().filter(change -> before(change).isEmpty()).toList());
          });
    }
    run.log.throwFirstFailure();
    Duration left = deadline.remaining();
    if (settings.readyTimeout != null) {
      new ReadyWait(run)
          .awaitAll(
              run.log.report().changes().stream()
                  .filter(Change::isOfMember)
                  .flatMap(change -> change.object().stream())
                  .toList(),
              settings.readiness,
              settings.readyTimeout);
    }
    hooks.run(Set.of(Event.POST_ROLLBACK), Deadline.after(left));
  }

  private Optional<KubeObject> before(Change change) {
    return failed.log.readOf(change.ref()).flatMap(ApplyLog.Read::live);
  }

  private void restore(Change change) {
    KubeObject before = before(change).orElseThrow();
    if (before.gvk().groupKind().equals(Bundle.CRD)) {
      if (change.action() != Action.FAILED) {
        record(
            Change.skipped(
                before, "a CRD is not rolled back, since stored objects may need its new schema"));
      }
      return;
    }
    // An immutable field can only be put back in the way in which it was changed.
    boolean replaced =
        change.wasRecreated()
            || (change.action() == Action.FAILED
                && settings.recreated.stream().anyMatch(matcher -> matcher.matches(before)));
    Optional<String> uid = change.object().orElse(before).uid();
    KubeObject baseline = settings.adoption().migrated(before);
    AtomicReference<List<String>> notes = new AtomicReference<>(List.of());
    Amender previousState =
        (object, live) -> {
          if (live.isEmpty() ? !replaced : !live.get().uid().equals(uid)) {
            throw new NotOurs();
          }
          PreviousState previous =
              PreviousState.of(
                  baseline,
                  live.orElse(null),
                  settings.fieldManager,
                  settings.cluster.mapper().resolve(before.gvk()));
          notes.set(previous.notes());
          return previous.object();
        };
    String set =
        OwnedFields.ownedPart(baseline, settings.fieldManager).labels().get(SetMarks.PART_OF);
    ApplySettings plain =
        settings.with(
            s -> {
              s.set = null;
              s.labels = set == null ? Map.of() : Map.of(SetMarks.PART_OF, set);
              s.force = false;
              s.refusesOtherSets = false;
              s.ownership = OwnershipPolicy.share();
              s.leftFields = List.of();
              s.createOnly = List.of();
              s.amenders = List.of(previousState);
              s.recreated = replaced ? s.recreated : List.of();
            });
    try {
      Change restored =
          new ObjectApplier(
                  plain,
                  plain.liveState(),
                  new ObjectApplier.Run() {
                    @Override
                    public List<ObjectRef> members() {
                      return run.members();
                    }

                    @Override
                    public void beforeWrite() {
                      run.beforeWrite();
                    }
                  })
              .apply(before);
      restored.object().ifPresent(stored -> handBack(before, stored));
      // A write that the server refused has left nothing to undo.
      if (change.action() != Action.FAILED || restored.action() != Action.UNCHANGED) {
        record(restored.withMessage(String.join("; ", notes.get())));
      }
    } catch (NotOurs e) {
      record(Change.skipped(before, "someone else has deleted or replaced it"));
    } catch (KubeException e) {
      record(Change.failed(before, e));
    }
  }

  private void handBack(KubeObject before, KubeObject restored) {
    if (!PreviousState.withFormerOwners(before, restored, settings.fieldManager).equals(restored)) {
      Edits.untilWritten(
          settings.cluster.connection(),
          settings
              .cluster
              .client(before.ref())
              .fieldManager(settings.fieldManager)
              .beforeEachWrite(run::beforeWrite),
          before.name(),
          live -> PreviousState.withFormerOwners(before, live, settings.fieldManager));
    }
  }

  private void delete(List<Change> created) {
    List<KubeObject> going = new ArrayList<>();
    for (Change change : created) {
      if (change.isBrandNew()) {
        going.add(change.object().orElseThrow());
      } else if (change.failure().filter(StatusException.class::isInstance).isEmpty()) {
        record(
            Change.of(change.ref(), change.origin().orElse(null), Action.SKIPPED)
                .withMessage("it is not known to have been created by this apply"));
      }
    }
    if (going.isEmpty()) {
      return;
    }
    DeleteLog log =
        new DeleteLog(false, entry -> record(new ChangeFactory(settings).removed(entry)));
    RemovalSettings rules =
        settings.removal(KeepMarks.Purpose.UNINSTALL, RemovalSettings.Await.OBJECTS);
    rules.beforeWrite = run::beforeWrite;
    SetParent parent = run.parent;
    rules.objection =
        object ->
            parent != null && (parent.set.isParent(object.ref()) || parent.set.isHome(object.ref()))
                ? Optional.of("the prune set is recorded there")
                : ManagedFields.othersOwnData(object, settings.fieldManager)
                    ? Optional.of("another manager has put data in it")
                    : ManagedFields.isAppliedBy(object, settings.fieldManager)
                        ? Optional.empty()
                        : Optional.of("another manager has taken it over");
    try {
      new Removal(
              new DeleteRun(settings.cluster, DeleteOptions.defaults(), log),
              rules,
              going,
              Bystanders.of(going, run.members(), settings.cluster, log))
          .removeAll();
    } finally {
      Gap.describe(log.gaps()).forEach(run::warn);
    }
  }

  private void record(Change change) {
    run.log.put(change.ref(), change);
    run.progress.done(change);
  }

  private static final class NotOurs extends RuntimeException {}
}
