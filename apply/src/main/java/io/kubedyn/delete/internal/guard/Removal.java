package io.kubedyn.delete.internal.guard;

import static io.kubedyn.delete.internal.owners.OwnerIndex.uid;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.rest.Propagation;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import io.kubedyn.internal.request.NamedReads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Deletes objects behind the guard: reads the facts, makes a {@link RemovalPlan}, and carries it
 * out step by step. For one thread, and one use.
 */
public final class Removal {
  private final DeleteRun run;
  private final DeletePolicy policy;
  private final Operations operations;
  private final Map<String, String> kept = new HashMap<>();

  private final GuardedDeletes deletes;

  /** The candidates that have been neither sent nor spared, by UID. */
  private final Map<String, KubeObject> open = new LinkedHashMap<>();

  /**
   * The candidates that may run pods, and whose ConfigMaps and Secrets have not been looked for.
   */
  private final List<KubeObject> unexaminedWorkloads = new ArrayList<>();

  private final List<ObjectRef> absent = new ArrayList<>();
  private final Set<Identity> neededToTheEnd = new HashSet<>();
  private final Set<String> sent = new HashSet<>();
  private final Dependencies order;
  private final Set<ObjectRef> beforeControllers;
  @Nullable private Set<String> occupiedKinds;
  private RemovalPlan.Facts facts;
  private RemovalPlan plan;

  Removal(
      DeleteRun run, DeletePolicy policy, List<KubeObject> candidates, List<KubeObject> staying) {
    this.run = run;
    this.policy = policy;
    this.operations = run.cluster.connection().operations();
    run.expect(candidates);
    for (KubeObject candidate : candidates) {
      open.put(uid(candidate), candidate);
      policy
          .fields
          .objection
          .apply(candidate)
          .ifPresent(reason -> kept.put(uid(candidate), reason));
    }
    this.facts = read(candidates, staying, candidates);
    this.order =
        policy.fields.order.apply(Stream.concat(candidates.stream(), staying.stream()).toList());
    this.plan = replan();
    if (policy.protection.purpose() != KeepMarks.Purpose.RECREATION) {
      keepConversionWebhooks(Stream.concat(candidates.stream(), staying.stream()).toList());
    }
    candidates.stream()
        .filter(object -> Stage.of(object.gvk()).mayRunPods())
        .forEach(unexaminedWorkloads::add);
    keepConfigOfKeptWorkloads();
    keepConfigOfOthersWorkloads(candidates);
    this.beforeControllers = plan.beforeControllers();
    this.deletes = new GuardedDeletes(run, policy, plan.going());
    absent.addAll(policy.fields.absent);
    absent.forEach(ref -> run.journal.put(Entry.of(ref, Outcome.ABSENT)));
  }

  private void keepConversionWebhooks(List<KubeObject> known) {
    Map<ObjectRef, String> needed =
        ConversionWebhooks.needs(run.cluster, plan.going(), known, this::withContent);
    keep(ref -> Optional.ofNullable(needed.get(ref)));
  }

  /** It looks again whenever another workload has been kept. */
  private void keepConfigOfKeptWorkloads() {
    List<KubeObject> workloads =
        unexaminedWorkloads.stream().filter(object -> kept.containsKey(uid(object))).toList();
    if (!workloads.isEmpty()
        && open.values().stream().map(KubeObject::ref).anyMatch(ConfigReferences::isConfig)) {
      unexaminedWorkloads.removeIf(object -> kept.containsKey(uid(object)));
      Map<Identity, String> inUse =
          ConfigInUse.byKept(
              run.cluster, withContent(workloads, object -> true), List.copyOf(open.values()));
      keep(ref -> Optional.ofNullable(inUse.get(Identity.of(ref))));
    }
  }

  /**
   * A candidate's own operator, or an earlier run, may have kept a workload that is no candidate. A
   * hook or a recreated object comes back, so no workload misses it.
   */
  private void keepConfigOfOthersWorkloads(List<KubeObject> due) {
    KeepMarks.Purpose purpose = policy.protection.purpose();
    if (!policy.protection.allowDataLoss()
        && (purpose == KeepMarks.Purpose.PRUNE || purpose == KeepMarks.Purpose.UNINSTALL)
        && due.stream().map(KubeObject::ref).anyMatch(ConfigReferences::isConfig)) {
      Map<Identity, String> inUse =
          ConfigInUse.byOthers(
              run.cluster,
              withContent(plan.othersProtectedWorkloads(), object -> true),
              List.copyOf(open.values()),
              policy.fields.ownerUid);
      keep(ref -> Optional.ofNullable(inUse.get(Identity.of(ref))));
    }
  }

  /** Spares the objects for which there is a reason. */
  private void keep(Function<ObjectRef, Optional<String>> reasons) {
    int before = kept.size();
    plan.going()
        .forEach(
            object ->
                reasons.apply(object.ref()).ifPresent(reason -> kept.put(uid(object), reason)));
    if (kept.size() > before) {
      plan = replan();
    }
  }

  /** The candidates that may be deleted. */
  public List<KubeObject> going() {
    return plan.going();
  }

  /** Those of these candidates that stay, each with the reason. */
  Map<KubeObject, String> spared(List<KubeObject> candidates) {
    Map<KubeObject, String> reasons = new LinkedHashMap<>();
    candidates.forEach(
        object -> plan.whySpared(object).ifPresent(reason -> reasons.put(object, reason)));
    return reasons;
  }

  /**
   * Takes in a newer state of a candidate, so that its delete does not conflict. If that state has
   * a reason to stay, the conflict is left to find it.
   */
  public void refresh(KubeObject candidate) {
    if (policy.reasonToKeep(candidate).isEmpty()) {
      open.replace(uid(candidate), candidate);
    }
  }

  /** Carries out the whole plan. */
  public void run() {
    removeAllButLast();
    policy.fields.deleteRecord.run();
    policy
        .fields
        .record
        .filter(record -> run.journal.is(record, Outcome.SKIPPED))
        .ifPresent(
            record -> {
              open.values().stream()
                  .filter(object -> Identity.of(object.ref()).equals(Identity.of(record).home()))
                  .forEach(home -> kept.put(uid(home), "it holds the set's parent"));
              plan = replan();
            });
    removeLast();
  }

  /** Carries out the plan up to {@link RemovalStep#LAST}. */
  private void removeAllButLast() {
    policy.fields.record.map(Identity::of).ifPresent(neededToTheEnd::add);
    List<ObjectRef> late =
        open.values().stream()
            .map(KubeObject::ref)
            .filter(ref -> stepOf(ref).compareTo(RemovalStep.NAMESPACED_ACCESS) >= 0)
            .toList();
    if (!run.journal.isDryRun()
        && late.stream().anyMatch(ref -> !ref.gvk().kind().equals(Protection.NAMESPACE))) {
      neededToTheEnd.addAll(
          CallerAccess.behind(
              run.cluster, Stream.concat(late.stream(), policy.fields.record.stream()).toList()));
    }
    if (run.journal.isDryRun()) {
      preview(step -> step != RemovalStep.LAST);
      return;
    }
    Set<ObjectRef> later =
        open.values().stream().map(KubeObject::ref).collect(toCollection(LinkedHashSet::new));
    for (List<ObjectRef> group : order.backwards(later)) {
      group.forEach(later::remove);
      for (List<PendingStep> stuck = removeAround(later);
          !stuck.isEmpty();
          stuck = removeAround(later)) {
        awaitOrReport(stuck);
      }
    }
    run.awaitAllGone();
  }

  /** Carries out the rest. */
  private void removeLast() {
    List<KubeObject> objects = stillSafe(due(step -> step == RemovalStep.LAST));
    if (run.journal.isDryRun()) {
      preview(step -> true);
    } else if (objects.stream()
        .anyMatch(object -> neededToTheEnd.contains(Identity.of(object.ref())))) {
      // Nothing is waited for, since the caller may then be unable to look.
      policy.fields.beforeStep.accept(RemovalStep.LAST.description);
      deletes.sendOwnAccess(objects);
    } else {
      send(RemovalStep.LAST, objects)
          .ifPresent(pending -> pending.await(operations.deadline().remaining()));
    }
  }

  /** Goes through the steps once, leaving out what must outlive a stuck one. Returns those. */
  private List<PendingStep> removeAround(Set<ObjectRef> later) {
    List<PendingStep> stuck = new ArrayList<>();
    Set<ObjectRef> held = new HashSet<>(later);
    for (RemovalStep step : EnumSet.complementOf(EnumSet.of(RemovalStep.LAST))) {
      PendingStep pending =
          send(
                  step,
                  stillSafe(
                      due(step::equals).stream()
                          .filter(object -> !held.contains(object.ref()))
                          .toList()))
              .orElse(null);
      try {
        if (pending != null) {
          // Half of the time is kept for the objects that need not wait.
          pending.await(
              Collections.min(
                  List.of(policy.fields.patience, operations.deadline().remaining().dividedBy(2))));
        }
      } catch (DeadlineException e) {
        stuck.add(pending);
        held.addAll(
            Prerequisites.of(
                withContent(requireNonNull(pending).remaining()), withContent(open.values())));
      }
    }
    return stuck;
  }

  /** A prune has used up its patience and only looks again. The others wait to their deadline. */
  private void awaitOrReport(List<PendingStep> stuck) {
    try {
      for (PendingStep pending : stuck) {
        pending.await(
            policy.fields.await == DeletePolicy.Await.OBJECTS
                ? Duration.ZERO
                : operations.deadline().remaining());
      }
    } catch (DeadlineException e) {
      String names =
          stuck.stream()
              .flatMap(pending -> pending.remaining().stream())
              .limit(3)
              .map(object -> object.ref().toString())
              .collect(joining(", "));
      open.values()
          .forEach(
              object ->
                  run.record(
                      object,
                      Outcome.SKIPPED,
                      "it must outlive what is still being deleted: " + names));
      throw e;
    }
  }

  private List<KubeObject> withContent(Collection<KubeObject> objects) {
    return withContent(objects, Prerequisites::needsContent);
  }

  private List<KubeObject> withContent(
      Collection<KubeObject> objects, Predicate<KubeObject> isNeeded) {
    return operations.map(
        List.copyOf(objects),
        object -> {
          try {
            return isNeeded.test(object)
                ? NamedReads.again(run.client(object), object).orElse(object)
                : object;
          } catch (ForbiddenException e) {
            return object;
          }
        });
  }

  /** Deletes one step's objects, and returns what is to be waited for. */
  private Optional<PendingStep> send(RemovalStep step, List<KubeObject> objects) {
    List<ObjectRef> lingering = takeAbsent(step::equals);
    if (objects.isEmpty() && lingering.isEmpty()) {
      return Optional.empty();
    }
    if (!objects.isEmpty()) {
      policy.fields.beforeStep.accept(step.description);
    }
    if (policy.fields.await == DeletePolicy.Await.DEPENDENTS) {
      return Optional.of(
          PendingStep.ofDependents(
              run.follow(objects, lingering, step != RemovalStep.LAST, () -> delete(objects)),
              operations));
    }
    delete(objects);
    // A controller must outlive what has its finalizers, also where nothing else is waited for.
    boolean holdsControllers =
        step.compareTo(RemovalStep.FINALIZED) <= 0
            && objects.stream().anyMatch(object -> beforeControllers.contains(object.ref()));
    return (policy.fields.await == DeletePolicy.Await.NOTHING && !holdsControllers)
            || open.isEmpty()
        ? Optional.empty()
        : Optional.of(
            PendingStep.ofObjects(
                objects.stream()
                    .filter(object -> run.journal.is(object.ref(), Outcome.DELETING))
                    .toList(),
                policy.fields.waiter.apply(run.cluster)));
  }

  /** In one round, since in a dry run no step clears the way for the next. */
  private void preview(Predicate<RemovalStep> steps) {
    List<KubeObject> objects =
        due(steps).stream()
            .sorted(
                Comparator.comparing(
                        (KubeObject object) -> Identity.of(object.ref()), order.order().reversed())
                    .thenComparing(object -> stepOf(object.ref())))
            .toList();
    List<ObjectRef> lingering = takeAbsent(steps);
    if (policy.fields.await == DeletePolicy.Await.OBJECTS
        || (objects.isEmpty() && lingering.isEmpty())) {
      delete(objects);
    } else {
      var unused = run.follow(objects, lingering, false, () -> delete(objects));
    }
  }

  private void delete(List<KubeObject> objects) {
    objects.forEach(object -> open.remove(uid(object)));
    objects.forEach(object -> sent.add(uid(object)));
    deletes.send(objects);
    if (!kept.keySet().containsAll(deletes.keptMeanwhile().keySet())) {
      kept.putAll(deletes.keptMeanwhile());
      plan = replan();
    }
  }

  /** Earlier steps take time, in which a claim or a keep mark may have come. */
  private List<KubeObject> stillSafe(List<KubeObject> due) {
    if (due.isEmpty() || sent.isEmpty() || run.journal.isDryRun()) {
      return due;
    }
    facts =
        read(
            facts.candidates().stream().filter(object -> !sent.contains(uid(object))).toList(),
            facts.staying(),
            due);
    plan = replan();
    keepConfigOfKeptWorkloads();
    keepConfigOfOthersWorkloads(due);
    return due.stream().filter(object -> open.containsKey(uid(object))).toList();
  }

  private RemovalPlan.Facts read(
      List<KubeObject> candidates, List<KubeObject> staying, List<KubeObject> due) {
    ProtectionReader reader =
        new ProtectionReader(run.cluster, policy, candidates, staying, occupiedKinds);
    try {
      boolean followsAll =
          occupiedKinds == null
              && sent.isEmpty()
              && policy.fields.await == DeletePolicy.Await.DEPENDENTS
              && !run.journal.isDryRun()
              && run.options().propagation() != Propagation.ORPHAN;
      return reader.read(
          kept, due, () -> followsAll ? run.atStart(policy.fields.absent).found() : List.of());
    } catch (UnavailableException | StatusException | DeadlineException e) {
      String message =
          (sent.isEmpty() ? "nothing" : "nothing more")
              + " was deleted, as it is not known what would go with it: "
              + e.getMessage();
      KubeException failure =
          e instanceof UnavailableException
              ? new UnavailableException(message, e)
              : e instanceof DeadlineException
                  ? new DeadlineException(message, e)
                  : new KubeException(message, e);
      open.values().forEach(candidate -> run.recordFailure(candidate, failure));
      throw failure;
    } finally {
      run.journal.addGaps(reader.gaps());
      occupiedKinds = occupiedKinds != null ? occupiedKinds : reader.occupied().orElse(null);
    }
  }

  private RemovalPlan replan() {
    RemovalPlan next = new RemovalPlan(facts, policy.protection, kept, policy.fields.goesToo);
    for (KubeObject candidate : List.copyOf(open.values())) {
      next.whySpared(candidate)
          .ifPresent(
              reason -> {
                open.remove(uid(candidate));
                kept.put(uid(candidate), reason);
                run.record(candidate, Outcome.SKIPPED, reason);
              });
    }
    Set<Identity> needed =
        Stream.concat(
                facts.staying().stream(),
                facts.candidates().stream().filter(object -> kept.containsKey(uid(object))))
            .flatMap(object -> order.needsOf(Identity.of(object.ref())).stream())
            .collect(toSet());
    List<KubeObject> stillNeeded =
        open.values().stream()
            .filter(object -> needed.contains(Identity.of(object.ref())))
            .toList();
    stillNeeded.forEach(object -> kept.put(uid(object), "an object that stays depends on it"));
    return stillNeeded.isEmpty() ? next : replan();
  }

  private List<KubeObject> due(Predicate<RemovalStep> steps) {
    return open.values().stream().filter(object -> steps.test(stepOf(object.ref()))).toList();
  }

  private List<ObjectRef> takeAbsent(Predicate<RemovalStep> steps) {
    Predicate<ObjectRef> isDue = ref -> steps.test(stepOf(ref));
    List<ObjectRef> due = absent.stream().filter(isDue).toList();
    absent.removeIf(isDue);
    return due;
  }

  private RemovalStep stepOf(ObjectRef ref) {
    RemovalStep step = plan.stepOf(ref, neededToTheEnd);
    return beforeControllers.contains(ref) && step != RemovalStep.LAST
        ? Collections.min(List.of(step, RemovalStep.FINALIZED))
        : step;
  }
}
