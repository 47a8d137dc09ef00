package io.kubedyn.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.apply.internal.applyset.Inventory;
import io.kubedyn.apply.internal.applyset.SetChangedException;
import io.kubedyn.apply.internal.applyset.SetParent;
import io.kubedyn.apply.internal.input.Hook.Event;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * One apply, without its prune: check the input, record it in its set, run the hooks that come
 * before, apply each wave in stages, wait, and run the hooks that come after. Without annotations
 * to follow, there is one wave and no hook.
 */
final class ApplyRun {
  private final ApplySettings settings;
  @Nullable private final SetParent parent;
  private final List<Change> earlier;
  private final Deadline deadline;
  private final Preflight input;
  private final RunContext run;
  private final StageApplier stages;
  private final ReadyWait waits;
  private final HookRunner hooks;

  /** Whether no apply of the set has succeeded before; empty if there is no set to tell. */
  private Optional<Boolean> isInstall = Optional.empty();

  private ApplyRun(
      ApplySettings settings,
      Preflight input,
      ApplyLog log,
      @Nullable SetParent parent,
      List<Change> earlier,
      DryRunState dryRunState,
      Deadline deadline) {
    this.settings = settings;
    this.input = input;
    this.parent = parent;
    this.earlier = earlier;
    this.deadline = deadline;
    List<ObjectRef> members =
        Stream.concat(earlier.stream().map(Change::ref), input.refs().stream()).toList();
    this.run =
        new RunContext(
            settings,
            log,
            settings.progress(input.objects().size()),
            input.bundle(),
            parent,
            members);
    this.stages = new StageApplier(run, input.objects(), dryRunState);
    this.waits = new ReadyWait(run);
    this.hooks = new HookRunner(run, input.hooks());
  }

  /**
   * Returns only if every member of the input was applied.
   *
   * @param earlier what a plan's earlier phases applied in the same target
   */
  static ApplyReport run(
      ApplySettings settings,
      List<KubeObject> objects,
      @Nullable SetParent parent,
      List<Change> earlier,
      DryRunState dryRunState,
      Deadline deadline) {
    ApplyLog log = new ApplyLog(settings.dryRun);
    ApplyRun run;
    try {
      Preflight input =
          settings
              .operations()
              .within(
                  deadline,
                  () ->
                      new Preflight(
                          objects,
                          settings,
                          earlier.stream()
                              .map(change -> Identity.of(change.ref()))
                              .collect(toSet())));
      input.faults().forEach(log::putAside);
      input.skipped().forEach(log::putAside);
      input.warning().ifPresent(log::warn);
      if (log.hasFailure()) {
        input.objects().forEach(object -> log.expect(object.ref(), ""));
      }
      log.throwFirstFailure();
      run = new ApplyRun(settings, input, log, parent, earlier, dryRunState, deadline);
    } catch (KubeException e) {
      if (!log.hasFailure()) {
        objects.forEach(object -> log.expect(object.ref(), ""));
      }
      throw new ApplyException(log.report(), e);
    }
    return run.orUndo();
  }

  private ApplyReport orUndo() {
    try {
      return apply();
    } catch (KubeException e) {
      input.objects().forEach(object -> run.log.expect(object.ref(), ""));
      boolean stopped =
          settings.dryRun
              || e instanceof CancelledException
              || Thread.currentThread().isInterrupted()
              || settings.operations().isClosed();
      if (!stopped
          && run.log.report().changes().stream()
              .anyMatch(change -> change.action() != Action.SKIPPED)) {
        hooks.runAfterFailure();
        if (settings.rollsBack) {
          ApplyReport undone =
              new Rollback(run, isInstall.orElse(false) ? List.of() : input.hooks()).run();
          throw new ApplyException(run.log.report().withRollback(undone), e);
        }
      }
      throw new ApplyException(run.log.report(), e);
    }
  }

  private ApplyReport apply() {
    if (parent != null) {
      run.within(deadline, () -> recordInSet(parent));
    }
    Set<Event> before = events(Event.PRE_INSTALL, Event.PRE_UPGRADE, Event.PRE_SYNC);
    Set<Event> after = events(Event.POST_INSTALL, Event.POST_UPGRADE, Event.POST_SYNC);
    List<KubeObject> foundations =
        hooks.has(before)
            ? settings.operations().within(deadline, this::missingFoundations)
            : List.of();
    SortedMap<Integer, List<KubeObject>> waves =
        input.objects().stream()
            .collect(
                groupingBy(
                    object -> input.dependencies().waveOf(input.identityOf(object)),
                    TreeMap::new,
                    toList()));
    hooks.syncWaves().forEach(wave -> waves.putIfAbsent(wave, List.of()));
    announce(foundations, before, waves, after);

    stages.apply(foundations, deadline);
    hooks.run(before, deadline);
    waves.forEach(
        (wave, objects) -> {
          applyWave(objects);
          hooks.runSyncWave(wave, deadline);
          if (!wave.equals(waves.lastKey()) && !settings.dryRun) {
            waits.awaitAll(applied(objects), settings.readiness, waits.limit(deadline));
          }
        });
    hooks.endEvent(deadline);
    // The last wait has a time of its own, so what follows it gets what was left before it.
    Duration left = deadline.remaining();
    if (!settings.dryRun && (settings.readyTimeout != null || hooks.has(Set.of(Event.POST_SYNC)))) {
      waits.awaitAll(
          applied(input.objects()),
          settings.readiness,
          Objects.requireNonNullElse(settings.readyTimeout, left));
    }
    hooks.run(after, Deadline.after(left));

    ApplyReport report = run.log.report();
    if (!report.notAttempted().isEmpty()) {
      throw new KubeException(
          "the apply ended with no outcome for " + report.notAttempted().get(0));
    }
    return report;
  }

  /** Gives the report the order of the work. */
  private void announce(
      List<KubeObject> foundations,
      Set<Event> before,
      SortedMap<Integer, List<KubeObject>> waves,
      Set<Event> after) {
    foundations.forEach(object -> run.log.expect(object.ref(), ""));
    hooks.expect(before);
    waves.forEach(
        (wave, objects) -> {
          objects.forEach(object -> run.log.expect(object.ref(), ""));
          hooks.expectSyncWave(wave);
        });
    hooks.expect(after);
    hooks.skipOthers();
  }

  /** Applies whatever has all that it depends on ready, until nothing is left. */
  private void applyWave(List<KubeObject> wave) {
    Set<Identity> ready = new HashSet<>();
    List<KubeObject> open = new ArrayList<>(wave);
    while (!open.isEmpty()) {
      Set<Identity> needed =
          open.stream()
              .flatMap(object -> needsOf(object).stream())
              .filter(identity -> !ready.contains(identity))
              .collect(toSet());
      // Webhooks wait for the rest, as they do among the stages: their backend may be part of it.
      Map<Boolean, List<KubeObject>> due =
          open.stream()
              .collect(
                  partitioningBy(
                      object ->
                          ready.containsAll(needsOf(object))
                              && (needed.isEmpty()
                                  || needed.contains(input.identityOf(object))
                                  || run.bundle.stageOf(object.gvk()) != Stage.EXTENSIONS)));
      stages.apply(requireNonNull(due.get(true)), deadline);
      open = requireNonNull(due.get(false));
      if (!open.isEmpty()) {
        ready.addAll(awaitAny(needed));
      }
    }
  }

  private Set<Identity> awaitAny(Set<Identity> needed) {
    List<Change> written =
        Stream.concat(earlier.stream(), run.log.report().changes().stream())
            .filter(change -> change.isOfMember() && needed.contains(Identity.of(change.ref())))
            .toList();
    if (written.isEmpty()) {
      throw new KubeException(
          "nothing was applied under the names " + needed + ", which other objects depend on");
    }
    return settings.dryRun
        ? written.stream().map(change -> Identity.of(change.ref())).collect(toSet())
        : waits.awaitAny(
            written.stream().map(change -> change.object().orElseThrow()).toList(),
            waits.limit(deadline));
  }

  private Set<Identity> needsOf(KubeObject object) {
    return input.dependencies().needsOf(input.identityOf(object));
  }

  private List<KubeObject> applied(List<KubeObject> objects) {
    return objects.stream()
        .flatMap(
            object -> run.log.changeOf(Identity.of(object.ref())).flatMap(Change::object).stream())
        .toList();
  }

  private Set<Event> events(Event ofInstall, Event ofUpgrade, Event ofSync) {
    return isInstall
        .map(install -> EnumSet.of(install ? ofInstall : ofUpgrade, ofSync))
        .orElse(EnumSet.of(ofInstall, ofUpgrade, ofSync));
  }

  /**
   * Like Helm, this creates namespaces and CRDs before any hook, and changes those that exist only
   * after.
   */
  private List<KubeObject> missingFoundations() {
    List<KubeObject> candidates =
        input.objects().stream()
            .filter(
                object ->
                    Stage.of(object.gvk()) == Stage.FOUNDATIONS
                        && needsOf(object).isEmpty()
                        && input.dependencies().waveOf(input.identityOf(object)) <= 0)
            .toList();
    return settings
        .operations()
        .map(
            candidates,
            object ->
                Optional.of(object)
                    .filter(
                        wanted ->
                            settings
                                .cluster
                                .client(wanted.ref())
                                .metadataOnly()
                                .get(wanted.name())
                                .isEmpty()))
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /** Has the set's parent cover the input, before any member is written. */
  private void recordInSet(SetParent parent) {
    ApplySet set = parent.set;
    List<KubeObject> first =
        input.objects().stream()
            .filter(object -> set.isHome(object.ref()) || set.isParent(object.ref()))
            .toList();
    if (first.stream().anyMatch(object -> set.isParent(object.ref()))) {
      parent.allowUnmarked();
    }
    Inventory coming =
        Inventory.of(
            set,
            input.refs().stream().filter(ref -> !set.isParent(ref)).toList(),
            Set.of(settings.fieldManager));
    if (earlier.isEmpty() && !parent.awaitTurn(run::waiting) && !first.isEmpty()) {
      // A new set has no lock yet: its parent comes first, and the parent's namespace before that.
      stages.apply(first, deadline);
      parent.awaitTurn(run::waiting);
    }
    while (true) {
      try {

        parent.cover(coming);
        isInstall = Optional.of(parent.isInstalling());
        return;
      } catch (SetChangedException e) {
        if (!earlier.isEmpty()) {
          throw e;
        }
        parent.awaitTurn(run::waiting); // No member has been read, so nothing is out of date.
      }
    }
  }
}
