package io.kubedyn.apply;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.apply.internal.applyset.Members;
import io.kubedyn.apply.internal.applyset.OtherSets;
import io.kubedyn.apply.internal.applyset.SetParent;
import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.SortedInput;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.Deletion;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Protection;
import io.kubedyn.delete.internal.guard.Removal;
import io.kubedyn.delete.internal.guard.RemovalSettings;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.sweep.Gap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/** One call of {@link Applier#delete} or {@link Applier#deleteSet}. */
final class Uninstall {
  private record Lookup(KubeObject given, boolean served, Optional<KubeObject> live) {}

  private final ApplySettings settings;
  private final DeleteRun run;
  private final RemovalSettings rules;

  Uninstall(ApplySettings settings) {
    this.settings = settings;
    this.run = new DeleteRun(settings.cluster, DeleteOptions.defaults(), settings.dryRun);
    this.rules = settings.removal(KeepMarks.Purpose.UNINSTALL, RemovalSettings.Await.DEPENDENTS);
  }

  DeleteReport of(List<KubeObject> input) {
    return run.run(input.size() + " objects", settings.timeout, () -> deleteObjects(input));
  }

  DeleteReport of(ApplySet set) {
    try (SetParent parent =
        new SetParent(
            set, settings.cluster.connection(), settings.dryRun, UUID.randomUUID().toString())) {
      parent.allowUnmarked();
      return run.run(
          set.toString(),
          settings.timeout,
          () -> {
            if (parent.lock(settings.progress(0)::waiting)) {
              deleteSet(parent, parent.stored().orElseThrow());
            }
          });
    }
  }

  private void deleteObjects(List<KubeObject> input) {
    settings.cluster.distrustDiscovery();
    if (!settings.followsAnnotations) {
      input.stream()
          .filter(SortedInput::isMarkedSkip)
          .forEach(
              object ->
                  run.log.put(
                      object.ref(), Deletion.Outcome.SKIPPED, "it is marked as never applied"));
      // No apply creates an object that has only generateName, unless it runs it as a hook.
      List<KubeObject> given =
          input.stream()
              .filter(
                  object ->
                      !SortedInput.isMarkedSkip(object)
                          && !(Hook.isAnnotated(object) && object.name().isEmpty()))
              .toList();
      given.forEach(Preflight::checkIdentityOrSayWhere);
      remove(settings.operations().map(given, this::lookUp));
      return;
    }
    Preflight release = new Preflight(input, settings, Set.of());
    release.faults().stream()
        .findFirst()
        .flatMap(Change::failure)
        .ifPresent(
            fault -> {
              throw fault;
            });
    rules.order = objects -> release.dependencies();
    List<Lookup> members = settings.operations().map(release.objects(), this::lookUp);
    ApplyLog log = new ApplyLog(settings.dryRun);
    release.skipped().forEach(log::putAside);
    HookRunner hooks =
        new HookRunner(
            new RunContext(
                settings, log, settings.progress(0), release.bundle(), null, release.refs()),
            release.hooks());
    // As in Helm, a release that is not installed has no hooks to run.
    // What the guard keeps is there before an install and after an uninstall too.
    Protection guard = new Protection(KeepMarks.Purpose.UNINSTALL, false, settings.protectedKinds);
    List<KubeObject> live = members.stream().flatMap(member -> member.live().stream()).toList();
    boolean installed = live.stream().anyMatch(object -> guard.reason(object).isEmpty());
    Set<Hook.Event> before = installed ? Set.of(Hook.Event.PRE_DELETE) : Set.of();
    Set<Hook.Event> after = installed ? Set.of(Hook.Event.POST_DELETE) : Set.of();
    hooks.expect(before);
    hooks.expect(after);
    hooks.skipOthers();
    Set<String> homes =
        SortedInput.inOrder(release.hooks(), after).stream()
            .flatMap(List::stream)
            .flatMap(hook -> hook.object().namespace().stream())
            .collect(toSet());
    Predicate<Lookup> holdsHook =
        member ->
            member.given().gvk().groupKind().equals("Namespace")
                && homes.contains(member.given().name());
    try {
      hooks.run(before, settings.operations().deadline());
      record(log.report());
      remove(members.stream().filter(holdsHook.negate()).toList());
      hooks.run(after, settings.operations().deadline());
      remove(members.stream().filter(holdsHook).toList());
      if (installed && !settings.dryRun) {
        live.stream()
            .filter(object -> object.labels().containsKey(SetMarks.PART_OF))
            .findFirst()
            .ifPresent(this::markUninstalled);
      }
    } finally {
      record(log.report());
    }
  }

  /** If all that is left of a member's set was spared, its next apply is an install. */
  private void markUninstalled(KubeObject member) {
    new OtherSets(settings.cluster.connection(), settings.namespace)
        .setOf(member)
        .ifPresent(
            set -> {
              try (SetParent parent =
                  new SetParent(
                      set, settings.cluster.connection(), false, UUID.randomUUID().toString())) {
                if (parent.lock(why -> {})
                    && new Members(settings.cluster, parent)
                        .list().stream()
                            .allMatch(
                                left ->
                                    left.isBeingDeleted()
                                        || run.log.is(left.ref(), Deletion.Outcome.SKIPPED))) {
                  parent.markUninstalled();
                }
              } catch (ForbiddenException e) {
                run.log.addGaps(List.of(Gap.of("configmaps", set.namespace(), e)));
              } catch (InvalidInputException e) {
                // The parent is going too, or is another tool's.
              }
            });
  }

  /** Shows the hooks among the deletions. */
  private void record(ApplyReport hooks) {
    for (Change change : hooks.changes()) {
      boolean deleted = change.message().equals(Optional.of("deleted"));
      run.log.put(
          change.ref(),
          change.action() == Action.FAILED
              ? Deletion.Outcome.FAILED
              : deleted ? Deletion.Outcome.DELETED : Deletion.Outcome.SKIPPED,
          change.hook().isEmpty()
              ? change.message().orElse("")
              : change.toString().substring(change.ref().toString().length() + 1));
    }
  }

  private void remove(List<Lookup> lookups) {
    List<KubeObject> live = new ArrayList<>();
    List<ObjectRef> absent = new ArrayList<>();
    // A keep mark counts in the manifest as on the live object.
    Map<String, String> marks = new HashMap<>();
    for (Lookup lookup : lookups) {
      if (lookup.live().isPresent()) {
        live.add(lookup.live().get());
        KeepMarks.find(lookup.given(), KeepMarks.Purpose.UNINSTALL)
            .ifPresent(mark -> marks.put(OwnerIndex.uid(lookup.live().get()), "it has " + mark));
      } else if (lookup.served()) {
        absent.add(lookup.given().ref());
      } else {
        run.log.put(lookup.given().ref(), Deletion.Outcome.ABSENT, "");
      }
    }
    rules.objection = object -> Optional.ofNullable(marks.get(OwnerIndex.uid(object)));
    Removal removal = plan(OwnerIndex.distinct(live));
    removal.alsoFollow(absent);
    removal.removeAll();
  }

  /** The parent goes only with the last member: it is what lets a later call find them. */
  private void deleteSet(SetParent parent, KubeObject stored) {
    Members members = new Members(settings.cluster, parent);
    List<KubeObject> listed = OwnerIndex.distinct(members.list());
    rules.objection = members::objection;
    rules.beforeWrite = parent::beforeWrite;
    rules.parent = Optional.of(stored.ref());
    Removal removal = plan(listed);
    removal.removeAllButLast();

    boolean anyStays =
        listed.stream().anyMatch(member -> run.log.is(member.ref(), Deletion.Outcome.SKIPPED));
    if (anyStays) {
      run.log.add(stored, Deletion.Outcome.SKIPPED, "it is the parent of members that stay");
    } else {
      deleteParent(parent, stored);
    }
    if (run.log.is(stored.ref(), Deletion.Outcome.SKIPPED)) {
      listed.stream()
          .filter(member -> parent.set.isHome(member.ref()))
          .forEach(home -> removal.keep(home, "it holds the set's parent"));
    }
    removal.removeLast();
  }

  /** Behind the guard too, since the parent may have a keep mark, or own something. */
  private void deleteParent(SetParent parent, KubeObject stored) {
    RemovalSettings alone =
        settings.removal(KeepMarks.Purpose.UNINSTALL, RemovalSettings.Await.NOTHING);
    Removal removal = new Removal(run, alone, List.of(stored), List.of());
    if (!removal.going().isEmpty()) {
      parent.delete(removal::removeAll);
    }
  }

  private Removal plan(List<KubeObject> objects) {
    Progress progress = settings.progress(objects.size());
    rules.beforeStep = step -> progress.stage(step.description);
    return new Removal(run, rules, objects, List.of());
  }

  /**
   * By any version of its kind: that the manifest's is not served does not make the object absent.
   */
  private Lookup lookUp(KubeObject object) {
    Optional<ResourceType> type = settings.cluster.typeInAnyVersion(object.gvk());
    if (type.isEmpty()) {
      return new Lookup(object, false, Optional.empty());
    }
    KubeObject placed = Desired.placed(object, type.get().isNamespaced(), settings.namespace);
    return new Lookup(
        placed,
        true,
        ResourceClient.of(settings.cluster.connection(), type.get())
            .beside(placed.ref())
            .metadataOnly()
            .liveStateOf(placed));
  }
}
