package io.kubedyn.apply.internal.run;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.applyset.PruneSet;
import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.Input;
import io.kubedyn.apply.internal.input.Preflight;
import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.steps.Executor;
import io.kubedyn.apply.internal.steps.Step;
import io.kubedyn.apply.internal.steps.StepGraph;
import io.kubedyn.apply.internal.steps.UninstallPlanner;
import io.kubedyn.apply.internal.write.Precondition;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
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
import io.kubedyn.internal.order.Identity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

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

  /**
   * Deletes the objects of an input and all that the inventory records, and runs the input's hooks.
   */
  public void of(List<KubeObject> objects) {
    cluster.distrustDiscovery();
    Input input =
        Preflight.checkForUninstall(cluster, objects, settings.order(), settings.writes(), journal);
    journal.throwFirstFailure();
    run(input, inventory.lock(settings.waiting()));
  }

  /** Deletes all that the inventory records. */
  public void ofInventory() {
    if (!inventory.lock(settings.waiting())) {
      String message = inventory + " does not exist; check its name and namespace";
      throw new NotFoundException(message, new ApiStatus(404, "NotFound", message, List.of()));
    }
    run(new Input(List.of(), List.of(), Dependencies.none(), new Bundle(List.of())), true);
  }

  private void run(Input input, boolean hasRecord) {
    List<KubeObject> recorded = hasRecord ? OwnerIndex.distinct(inventory.members()) : List.of();
    Map<Identity, Lookup> members = lookUp(input, recorded, hasRecord);
    List<KubeObject> live =
        members.values().stream()
            .flatMap(member -> member.live().stream())
            .filter(object -> whyNotOurs(object).isEmpty())
            .toList();
    // What the guard keeps is there before an install and after an uninstall too.
    Protection guard =
        new Protection(
            KeepMarks.Purpose.UNINSTALL, false, settings.writes().protection().addedKinds());
    Set<String> going =
        members.values().stream()
            .filter(member -> keepMark(member).isEmpty())
            .flatMap(member -> member.live().stream())
            .filter(object -> whyNotOurs(object).or(() -> guard.reason(object)).isEmpty())
            .map(OwnerIndex::uid)
            .collect(toSet());
    Optional<UninstallRecord> progress =
        UninstallRecord.of(settings, inventory, input.hooks(), journal);
    Set<Hook.Event> due =
        UninstallPlanner.dueEvents(
            going,
            hasRecord && !inventory.isInstall().orElse(true),
            progress.flatMap(UninstallRecord::read));
    StepGraph graph =
        UninstallPlanner.plan(
            members.values().stream().map(member -> member.given().ref()).toList(),
            settings.orderOf(members.values().stream().map(Lookup::given).toList()),
            input.hooks(),
            due,
            inventory.location());
    Execution run =
        new Execution(
            settings,
            input,
            input.refs(),
            inventory,
            Precondition.NONE,
            journal,
            settings.operations().deadline());
    run.checkHooks(graph);
    inventory.undoLog().end();
    List<Step.Delete> steps = graph.steps(Step.Delete.class);
    Iterator<Integer> numbers = IntStream.rangeClosed(1, steps.size()).iterator();
    run.run(
        graph,
        new Executor()
            .on(
                Step.Delete.class,
                batch -> {
                  int number = numbers.next();
                  if (number == 1 && due.contains(Hook.Event.PRE_DELETE)) {
                    progress.ifPresent(record -> record.write(going));
                  }
                  Optional<ObjectRef> last =
                      inventory
                          .location()
                          .filter(parent -> hasRecord)
                          .or(() -> progress.map(UninstallRecord::ref))
                          .filter(record -> number == steps.size());
                  delete(
                      batch.get(0).members().stream().map(Identity::of).map(members::get).toList(),
                      batch.get(0).order(),
                      policy ->
                          last.map(
                                  record ->
                                      policy.endingWith(
                                          record,
                                          () -> {
                                            if (hasRecord) {
                                              endRecord(recorded);
                                            }
                                            progress.ifPresent(UninstallRecord::delete);
                                          }))
                              .orElse(policy));
                }));
    if (!hasRecord && !journal.isDryRun()) {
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
   * The input's objects, and then the recorded members that it lacks. The record itself goes last,
   * and is left out.
   */
  private Map<Identity, Lookup> lookUp(Input input, List<KubeObject> recorded, boolean hasRecord) {
    Map<Identity, Lookup> members = new LinkedHashMap<>();
    settings.operations().map(input.members(), member -> lookUp(member.object())).stream()
        .filter(lookup -> !(hasRecord && inventory.isRecord(lookup.given().ref())))
        .forEach(
            lookup ->
                members.merge(
                    Identity.of(lookup.given().ref()),
                    lookup,
                    (first, next) -> keepMark(next).isPresent() ? next : first));
    recorded.forEach(
        member ->
            members.putIfAbsent(
                Identity.of(member.ref()), new Lookup(member, true, Optional.of(member))));
    return members;
  }

  private void delete(
      List<Lookup> lookups, Dependencies order, UnaryOperator<DeletePolicy> ending) {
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
            ending
                .apply(policy(going, order))
                .beforeWrite(inventory::beforeWrite)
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

  /**
   * The record goes only with the last member, since it is what lets a later call find them. It
   * goes through the guard too: it may have a keep mark, or own something.
   */
  private void endRecord(List<KubeObject> members) {
    KubeObject record = inventory.stored().orElse(null);
    if (record == null) {
      inventory.markUninstalled();
      return;
    }
    if (members.stream().anyMatch(member -> journal.is(member.ref(), Outcome.SKIPPED))) {
      deletes.record(record, Outcome.SKIPPED, "it is the parent of members that stay");
    } else {
      Removal removal =
          new Deleter(deletes)
              .plan(
                  List.of(record),
                  List.of(),
                  DeletePolicy.of(
                      settings.writes().protection().during(KeepMarks.Purpose.UNINSTALL)));
      if (!removal.going().isEmpty()) {
        inventory.delete(
            renewed -> {
              removal.refresh(renewed);
              removal.run();
            });
        return;
      }
    }
    inventory.markUninstalled();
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
