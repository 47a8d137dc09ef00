package io.kubedyn.apply.internal.run;

import io.kubedyn.apply.internal.applyset.PruneSet;
import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.Input;
import io.kubedyn.apply.internal.input.Member;
import io.kubedyn.apply.internal.input.Preflight;
import io.kubedyn.apply.internal.input.SortedInput;
import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.steps.Executor;
import io.kubedyn.apply.internal.steps.Step;
import io.kubedyn.apply.internal.steps.StepGraph;
import io.kubedyn.apply.internal.steps.UninstallPlanner;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.DeletePolicy;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Protection;
import io.kubedyn.delete.internal.guard.Removal;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Stage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** One uninstall: of some objects, or of all that an inventory records. For one use. */
public final class Uninstall {
  private record Lookup(KubeObject given, boolean served, Optional<KubeObject> live) {}

  private final RunSettings settings;
  private final Cluster cluster;
  private final Inventory inventory;
  private final DeleteRun deletes;
  private final Journal journal;

  public Uninstall(RunSettings settings, Inventory inventory, DeleteRun deletes) {
    this.settings = settings;
    this.cluster = settings.cluster();
    this.inventory = inventory;
    this.deletes = deletes;
    this.journal = deletes.journal;
  }

  /** Deletes the objects of an input, and runs its hooks. */
  public void of(List<KubeObject> objects) {
    cluster.distrustDiscovery();
    boolean follows = settings.order() == Preflight.Order.FOLLOWED;
    Input input =
        follows
            ? Preflight.check(
                cluster, objects, settings.order(), settings.writes(), Set.of(), journal)
            : withoutHooks(objects);
    journal.throwFirstFailure();
    inventory.open(input.refs(), settings.progress(0)::waiting);
    Map<ObjectRef, Lookup> members = new LinkedHashMap<>();
    settings
        .operations()
        .map(input.members(), member -> lookUp(member.object()))
        .forEach(
            lookup ->
                members.merge(
                    lookup.given().ref(),
                    lookup,
                    (first, next) -> keepMark(next).isPresent() ? next : first));

    // As in Helm, a bundle that is not installed has no hooks to run. What the guard keeps is there
    // before an install and after an uninstall too.
    Protection guard =
        new Protection(
            KeepMarks.Purpose.UNINSTALL, false, settings.writes().protection().addedKinds());
    List<KubeObject> live =
        members.values().stream()
            .flatMap(member -> member.live().stream())
            .filter(object -> whyNotOurs(object).isEmpty())
            .toList();
    boolean installed = live.stream().anyMatch(object -> guard.reason(object).isEmpty());
    run(
        input,
        UninstallPlanner.plan(
            List.copyOf(members.keySet()),
            input.dependencies(),
            installed ? input.hooks() : List.of()),
        step -> delete(step.members().stream().map(members::get).toList(), step.order()));
    if (follows && installed && !journal.isDryRun()) {
      live.stream()
          .filter(object -> object.labels().containsKey(SetMarks.PART_OF))
          .findFirst()
          .ifPresent(
              member ->
                  PruneSet.markUninstalled(
                      cluster, member, settings.writes().namespace(), journal));
    }
  }

  /**
   * Deletes all members. The record goes only with the last of them: it is what lets a later call
   * find them.
   */
  public void ofInventory() {
    if (!inventory.lock(settings.progress(0)::waiting)) {
      return;
    }
    KubeObject record = inventory.stored().orElseThrow();
    List<KubeObject> members = OwnerIndex.distinct(inventory.members());
    run(
        new Input(List.of(), List.of(), Dependencies.none(), new Bundle(List.of())),
        UninstallPlanner.plan(
            members.stream().map(KubeObject::ref).toList(), settings.orderOf(members), List.of()),
        step ->
            new Deleter(deletes)
                .delete(
                    members,
                    List.of(),
                    policy(members, step.order())
                        .unless(inventory::objection)
                        .beforeWrite(inventory::beforeWrite)
                        .endingWith(record.ref(), () -> deleteRecord(record, members))));
  }

  private void run(Input input, StepGraph graph, Consumer<Step.Delete> delete) {
    Execution run =
        new Execution(
            settings, input, input.refs(), inventory, journal, settings.operations().deadline());
    run.skipOtherHooks(graph);
    run.run(graph, new Executor().on(Step.Delete.class, batch -> batch.forEach(delete)));
  }

  /** Without their annotations, all objects are members. Only their names must be sound. */
  private Input withoutHooks(List<KubeObject> objects) {
    List<Member> members = new ArrayList<>();
    for (KubeObject object : objects) {
      if (SortedInput.isMarkedSkip(object)) {
        journal.putAside(Entry.skipped(object, "it is marked as never applied"));
      } else if (!Hook.isAnnotated(object) || !object.name().isEmpty()) {
        // No apply creates an object that has only generateName, unless it runs it as a hook.
        Preflight.checkIdentityOrSayWhere(object);
        members.add(new Member(object, object.ref(), Stage.of(object.gvk())));
      }
    }
    return new Input(members, List.of(), Dependencies.none(), new Bundle(List.of()));
  }

  private void delete(List<Lookup> lookups, Dependencies order) {
    List<KubeObject> live = new ArrayList<>();
    List<ObjectRef> absent = new ArrayList<>();
    // A keep mark counts in the manifest as on the live object.
    Map<String, String> marks = new HashMap<>();
    for (Lookup lookup : lookups) {
      if (lookup.live().isPresent()) {
        live.add(lookup.live().get());
        keepMark(lookup)
            .ifPresent(mark -> marks.put(OwnerIndex.uid(lookup.live().get()), "it has " + mark));
      } else if (lookup.served()) {
        absent.add(lookup.given().ref());
      } else {
        journal.put(Entry.of(lookup.given().ref(), Outcome.ABSENT));
      }
    }
    List<KubeObject> going = OwnerIndex.distinct(live);
    new Deleter(deletes)
        .delete(
            going,
            List.of(),
            policy(going, order)
                .alsoFollowing(absent)
                .unless(
                    object ->
                        whyNotOurs(object)
                            .or(() -> Optional.ofNullable(marks.get(OwnerIndex.uid(object))))));
  }

  private Optional<String> whyNotOurs(KubeObject live) {
    if (live.get(SetMarks.OUTSIDER).isPresent()) {
      return Optional.of("someone else created it, and it was never adopted");
    }
    Optional<String> release =
        ManagedFields.helmRelease(live, Set.of(settings.writes().fieldManager()));
    if (release.isPresent() && inventory.location().isEmpty()) {
      return release.map(name -> "it belongs to " + name);
    }
    return inventory.isRecord(live.ref()) ? Optional.empty() : inventory.objection(live);
  }

  private static Optional<String> keepMark(Lookup lookup) {
    return KeepMarks.find(lookup.given(), KeepMarks.Purpose.UNINSTALL);
  }

  /** Behind the guard too, since the record may have a keep mark, or own something. */
  private void deleteRecord(KubeObject record, List<KubeObject> members) {
    if (members.stream().anyMatch(member -> journal.is(member.ref(), Outcome.SKIPPED))) {
      deletes.record(record, Outcome.SKIPPED, "it is the parent of members that stay");
      return;
    }
    Removal removal =
        new Deleter(deletes)
            .plan(
                List.of(record),
                List.of(),
                DeletePolicy.of(
                    settings.writes().protection().during(KeepMarks.Purpose.UNINSTALL)));
    if (!removal.going().isEmpty()) {
      inventory.delete(removal::run);
    }
  }

  private DeletePolicy policy(List<KubeObject> going, Dependencies order) {
    return settings
        .deleting(KeepMarks.Purpose.UNINSTALL)
        .awaitingDependents(settings.writes().patience())
        .inOrder(objects -> order)
        .beforeStep(settings.progress(going.size())::stage);
  }

  /**
   * By any version of its kind: that the manifest's is not served does not make the object absent.
   */
  private Lookup lookUp(KubeObject object) {
    Optional<ResourceType> type = cluster.typeInAnyVersion(object.gvk());
    if (type.isEmpty()) {
      return new Lookup(object, false, Optional.empty());
    }
    KubeObject placed =
        Desired.placed(
            type.get().gvk().group().equals(object.gvk().group())
                ? object
                : object.with("apiVersion", type.get().gvk().apiVersion()),
            type.get().isNamespaced(),
            settings.writes().namespace());
    return new Lookup(
        placed,
        true,
        ResourceClient.of(cluster.connection(), type.get())
            .beside(placed.ref())
            .metadataOnly()
            .liveStateOf(placed));
  }
}
