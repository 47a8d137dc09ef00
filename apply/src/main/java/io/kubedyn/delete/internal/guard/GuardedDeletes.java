package io.kubedyn.delete.internal.guard;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.rest.Propagation;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.request.ConditionalDelete;
import io.kubedyn.internal.request.NamedReads;
import io.kubedyn.internal.retry.Races;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Deletes the objects of one step, each only in a state that has been judged. */
final class GuardedDeletes {

  private final DeleteRun run;
  private final DeletePolicy policy;
  private final Set<String> going;
  private final Map<String, String> keptMeanwhile = new ConcurrentHashMap<>();

  /** {@code going} is all that the removal deletes, in any step. */
  GuardedDeletes(DeleteRun run, DeletePolicy policy, List<KubeObject> going) {
    this.run = run;
    this.policy = policy;
    this.going = going.stream().map(OwnerIndex::uid).collect(toSet());
  }

  /** Why some objects proved to be kept when their turn came, by UID. */
  Map<String, String> keptMeanwhile() {
    return keptMeanwhile;
  }

  /** Throws the first failure, once all were tried. */
  void send(List<KubeObject> objects) {
    Operations operations = run.cluster.connection().operations();
    objects.forEach(object -> run.journal.expect(object.ref(), ""));
    Set<ObjectRef> done = new HashSet<>();
    for (List<KubeObject> deleted :
        operations.map(policy.fields.collections.apply(objects), this::deleteCollection)) {
      deleted.forEach(object -> run.record(object, Outcome.DELETING, ""));
      deleted.forEach(object -> done.add(object.ref()));
    }
    operations
        .map(
            objects.stream().filter(object -> !done.contains(object.ref())).toList(),
            this::deleteAndLog)
        .stream()
        .flatMap(Optional::stream)
        .findFirst()
        .ifPresent(
            failure -> {
              throw failure;
            });
  }

  /**
   * Deletes what the caller's own rights rest on, and the namespaces that hold it. The widest
   * binding goes last, since no request may succeed after it.
   */
  void sendOwnAccess(List<KubeObject> objects) {
    Map<Boolean, List<KubeObject>> isNamespace =
        objects.stream()
            .collect(
                partitioningBy(object -> object.gvk().groupKind().equals(Protection.NAMESPACE)));
    List<KubeObject> access = new ArrayList<>(requireNonNull(isNamespace.get(false)));
    access.sort(
        Comparator.comparing((KubeObject object) -> object.kind().endsWith("Binding"))
            .thenComparing(object -> object.namespace().isEmpty()));
    KubeObject last = access.remove(access.size() - 1);
    send(requireNonNull(isNamespace.get(true)));
    for (KubeObject object : access) {
      if (run.options().propagation() != Propagation.ORPHAN
          && CallerAccess.handOver(client(object), object, last)) {
        run.record(object, Outcome.DELETING, "");
      } else {
        send(List.of(object));
      }
    }
    send(List.of(last));
  }

  private List<KubeObject> deleteCollection(ResourceClient client) {
    try {
      return (run.journal.isDryRun() ? client.dryRun() : client).deleteCollection(run.options());
    } catch (StatusException | KindNotServedException e) {
      return List.of(); // Its objects are then deleted one by one, which tells what is wrong.
    }
  }

  private Optional<KubeException> deleteAndLog(KubeObject object) {
    List<OwnerReference> owners = object.ownerReferences();
    boolean goesWithOwners =
        run.options().propagation() != Propagation.ORPHAN
            && !owners.isEmpty()
            && owners.stream().allMatch(owner -> going.contains(owner.uid()));
    Outcome outcome;
    try {
      outcome = delete(object);
    } catch (KubeException e) {
      if (!(e instanceof ForbiddenException && goesWithOwners)) {
        run.recordFailure(object, e);
        return Optional.of(e);
      }
      outcome = Outcome.DELETING; // It inherited the labels, and the collector takes it.
    }
    run.record(
        object,
        outcome == Outcome.ABSENT && goesWithOwners ? Outcome.DELETED : outcome,
        keptMeanwhile.getOrDefault(OwnerIndex.uid(object), ""));
    return Optional.empty();
  }

  /** After a conflict or a lost answer, reads the object again and judges it anew. */
  private Outcome delete(KubeObject listed) {
    return Races.retry(
        run.cluster.connection(),
        GuardedDeletes::mayHaveArrived,
        failures -> {
          KubeObject state =
              failures.isEmpty()
                  ? listed
                  : NamedReads.again(client(listed).metadataOnly(), listed).orElse(null);
          if (state == null) {
            return failures.stream().allMatch(Races::isLost) ? Outcome.ABSENT : Outcome.DELETED;
          }
          Optional<String> reason =
              failures.isEmpty() ? Optional.empty() : policy.reasonToKeep(state);
          if (reason.isPresent()) {
            keptMeanwhile.put(OwnerIndex.uid(listed), reason.get());
            return Outcome.SKIPPED;
          }
          return run.send(
              state, () -> ConditionalDelete.ifUnchanged(client(state), state, run.options()));
        });
  }

  private static boolean mayHaveArrived(KubeException failure) {
    return failure instanceof UnavailableException outage
        && outage.status().filter(status -> status.code() == 429).isEmpty();
  }

  private ResourceClient client(KubeObject object) {
    return run.client(object).beforeEachWrite(policy.fields.beforeWrite);
  }
}
