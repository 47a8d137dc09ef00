package io.kubedyn.delete.internal.guard;

import static io.kubedyn.delete.internal.owners.OwnerIndex.uid;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides which of the objects to be deleted may go, and in which order. Does no I/O. */
public final class RemovalPlan {
  /**
   * What is known of the cluster.
   *
   * @param candidates the objects that the call is to delete
   * @param staying the objects that must outlive the call, such as a set's other members
   * @param others protected objects and their owners, as far as they could be read
   */
  public record Facts(
      List<KubeObject> candidates,
      List<KubeObject> staying,
      List<KubeObject> others,
      Map<String, ResourceType> typesByKind) {}

  private final Facts facts;
  private final Protection protection;
  private final Cascade graph;
  private final Map<String, String> spared = new LinkedHashMap<>();

  private final List<KubeObject> going;
  private final Set<String> aggregatedGroups;

  /**
   * Makes the plan.
   *
   * @param kept why to keep some candidates that the protection alone would not keep, by UID
   */
  public RemovalPlan(Facts facts, Protection protection, Map<String, String> kept) {
    this(facts, protection, kept, object -> false);
  }

  /** {@code goesToo} tells which of the other objects may be deleted at the same time. */
  RemovalPlan(
      Facts facts, Protection protection, Map<String, String> kept, Predicate<KubeObject> goesToo) {
    this.facts = facts;
    this.protection = protection;
    this.graph =
        new Cascade(
            Stream.of(facts.staying(), facts.candidates(), facts.others())
                .flatMap(List::stream)
                .toList(),
            facts.typesByKind());
    Set<String> deletable = new LinkedHashSet<>();
    for (KubeObject candidate : facts.candidates()) {
      String uid = uid(candidate);
      Optional.ofNullable(kept.get(uid))
          .or(() -> protection.reason(graph.get(uid)))
          .ifPresentOrElse(reason -> spared.put(uid, reason), () -> deletable.add(uid));
    }
    Set<String> staying = facts.staying().stream().map(OwnerIndex::uid).collect(toSet());

    Set<String> deleted = new LinkedHashSet<>(deletable);
    facts.others().stream()
        .filter(other -> goesToo.test(other) && protection.reason(other).isEmpty())
        .map(OwnerIndex::uid)
        .filter(uid -> !staying.contains(uid) && !spared.containsKey(uid))
        .forEach(deleted::add);

    Map<String, List<String>> causes = graph.takenWith(deleted);
    Set<String> visited = new HashSet<>();
    for (String uid : causes.keySet()) {
      if (!deletable.contains(uid)) {
        KubeObject victim = graph.get(uid);
        Optional<String> why =
            staying.contains(uid)
                ? Optional.of("")
                : Optional.ofNullable(spared.get(uid))
                    .or(() -> protection.reasonForBystander(victim))
                    .map(reason -> " (" + reason + ")");
        why.ifPresent(
            text ->
                spareCauses(
                    uid,
                    causes,
                    visited,
                    deletable,
                    "deleting it would take " + victim.ref() + " with it" + text));
      }
    }
    this.going =
        facts.candidates().stream().filter(object -> !spared.containsKey(uid(object))).toList();

    this.aggregatedGroups =
        facts.candidates().stream()
            .flatMap(object -> RemovalStep.groupServedBy(object).stream())
            .collect(toSet());
  }

  /** The candidates that may be deleted, in the order given. */
  public List<KubeObject> going() {
    return going;
  }

  /** Why a candidate must stay; empty if it may go. */
  public Optional<String> whySpared(KubeObject candidate) {
    return Optional.ofNullable(spared.get(uid(candidate)));
  }

  /**
   * The workloads that the call was not given, and that the guard would keep: those with a keep
   * mark, and those that own a protected object.
   */
  List<KubeObject> othersProtectedWorkloads() {
    Set<String> given =
        Stream.concat(facts.candidates().stream(), facts.staying().stream())
            .map(OwnerIndex::uid)
            .collect(toSet());
    Set<String> holders =
        graph.withOwners(
            facts.others().stream()
                .filter(other -> protection.reason(other).isPresent())
                .filter(other -> protection.reasonForBystander(other).isPresent())
                .map(OwnerIndex::uid)
                .toList());
    return facts.others().stream()
        .filter(other -> Stage.of(other.gvk()).mayRunPods() && !other.isBeingDeleted())
        .filter(other -> holders.contains(uid(other)) && !given.contains(uid(other)))
        .toList();
  }

  /** Every known object that goes with those of these candidates that are not spared. */
  List<KubeObject> takenWith(List<KubeObject> candidates) {
    Set<String> deleted =
        candidates.stream()
            .map(OwnerIndex::uid)
            .filter(uid -> !spared.containsKey(uid))
            .collect(toSet());
    return graph.takenWith(deleted).keySet().stream().map(graph::get).toList();
  }

  /**
   * Those that must go while the controllers among the candidates still run: what has their
   * finalizers, and the CRDs and namespaces that hold such objects.
   */
  Set<ObjectRef> beforeControllers() {
    List<KubeObject> controllers =
        going.stream()
            .filter(
                object ->
                    Prerequisites.mayBeController(object) && !Finalizers.needController(object))
            .toList();
    Set<String> deleted = going.stream().map(OwnerIndex::uid).collect(toSet());
    // A claim also waits for its pods, and a namespace would take its controllers with it.
    Predicate<KubeObject> mayGoFirst =
        object ->
            switch (object.gvk().groupKind()) {
              case Protection.CLAIM, Protection.VOLUME -> false;
              case Protection.NAMESPACE ->
                  going.stream()
                      .noneMatch(other -> other.namespace().equals(Optional.of(object.name())));
              default -> true;
            };
    return graph.takenWith(controllers.isEmpty() ? Set.of() : deleted).entrySet().stream()
        .filter(taken -> Finalizers.needController(graph.get(taken.getKey())))
        .flatMap(
            taken ->
                deleted.contains(taken.getKey())
                    ? Stream.of(graph.get(taken.getKey()))
                    : taken.getValue().stream()
                        .filter(deleted::contains)
                        .map(graph::get)
                        .filter(holder -> Stage.of(holder.gvk()) == Stage.FOUNDATIONS))
        .filter(mayGoFirst)
        .map(KubeObject::ref)
        .collect(toSet());
  }

  /**
   * When an object is deleted.
   *
   * @param neededToTheEnd what the caller's rights rest on, and a set's parent
   */
  public RemovalStep stepOf(ObjectRef ref, Set<Identity> neededToTheEnd) {
    boolean holdsOne =
        ref.gvk().groupKind().equals(Protection.NAMESPACE)
            && neededToTheEnd.stream().anyMatch(needed -> needed.namespace().equals(ref.name()));
    return holdsOne || neededToTheEnd.contains(Identity.of(ref))
        ? RemovalStep.LAST
        : RemovalStep.of(ref.gvk(), aggregatedGroups);
  }

  /** Follows owners and containers upward from a protected object, through members or not. */
  private void spareCauses(
      String start,
      Map<String, List<String>> causes,
      Set<String> visited,
      Set<String> deletable,
      String reason) {
    Deque<String> queue = new ArrayDeque<>(List.of(start));
    for (String uid = queue.poll(); uid != null; uid = queue.poll()) {
      if (visited.add(uid)) {
        if (deletable.contains(uid)) {
          spared.put(uid, reason);
        }
        queue.addAll(causes.getOrDefault(uid, List.of()));
      }
    }
  }
}
