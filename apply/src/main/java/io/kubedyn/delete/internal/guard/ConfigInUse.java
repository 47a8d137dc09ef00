package io.kubedyn.delete.internal.guard;

import static io.kubedyn.delete.internal.guard.ConfigReferences.namedBy;
import static io.kubedyn.delete.internal.guard.ConfigReferences.quotedBy;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.status.Endings;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.logs.PodLogs;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import io.kubedyn.internal.request.NamedReads;
import io.kubedyn.wait.readiness.Readiness;
import io.kubedyn.wait.readiness.State;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the ConfigMaps and Secrets that must outlive a deletion, since pods that stay could not
 * restart without them. For one use.
 */
public final class ConfigInUse {

  private static final int LONGEST_CHAIN = 10;

  private final Cluster cluster;
  private final Map<String, KubeObject> stayingByUid = new HashMap<>();
  private final Set<String> going;
  private final List<KubeObject> kept;
  private final List<Entry> applied;
  private final boolean rolloutsEnd;

  /** Whether the kept workloads are someone else's. Most of those use nothing of the call's. */
  private final boolean ofOthers;

  private final Map<String, Optional<KubeObject>> owners = new HashMap<>();

  /** Whether a read of the owners of the current pod was forbidden. */
  private boolean ownersAreHidden;

  private ConfigInUse(
      Cluster cluster,
      List<Entry> applied,
      List<KubeObject> kept,
      List<KubeObject> going,
      boolean rolloutsEnd,
      boolean ofOthers) {
    this.ofOthers = ofOthers;
    this.cluster = cluster;
    this.applied = applied;
    this.rolloutsEnd = rolloutsEnd;
    this.kept = kept;
    this.going = going.stream().map(OwnerIndex::uid).collect(toCollection(HashSet::new));
    kept.forEach(member -> stayingByUid.put(OwnerIndex.uid(member), member));
    applied.forEach(
        entry ->
            entry.object().ifPresent(object -> stayingByUid.put(OwnerIndex.uid(object), object)));
  }

  /**
   * Why to keep some of the objects that would go: the pods of what was just applied use them.
   * During a rollout those are the old pods.
   *
   * @param rolloutsEnd for a dry run, whose real run would wait for the new pods first
   */
  public static Map<Identity, String> byApplied(
      Cluster cluster, List<Entry> applied, List<KubeObject> going, boolean rolloutsEnd) {
    return new ConfigInUse(cluster, applied, List.of(), going, rolloutsEnd, false).among(going);
  }

  /**
   * Why to keep some of the objects that would go: a workload that is kept uses them, or its pods
   * do.
   */
  public static Map<Identity, String> byKept(
      Cluster cluster, List<KubeObject> kept, List<KubeObject> going) {
    return new ConfigInUse(cluster, List.of(), kept, going, false, false).among(going);
  }

  /**
   * As {@link #byKept}, for workloads that the call was not given, unless they have ended.
   *
   * @param ignored the UID of a workload that keeps nothing, and nor do its pods
   */
  static Map<Identity, String> byOthers(
      Cluster cluster, List<KubeObject> others, List<KubeObject> going, Optional<String> ignored) {
    List<KubeObject> running =
        others.stream().filter(other -> !ignored.equals(other.uid()) && !hasEnded(other)).toList();
    ConfigInUse search = new ConfigInUse(cluster, List.of(), running, going, false, true);
    ignored.ifPresent(search.going::add);
    return search.among(going);
  }

  /** A custom resource that shows an end time may still run pods. */
  private static boolean hasEnded(KubeObject workload) {
    return BuiltInKinds.isGroup(workload.gvk().group()) && Endings.hasEnded(workload);
  }

  /** Costs a list of the pods in each namespace that has a ConfigMap or Secret among these. */
  private Map<Identity, String> among(List<KubeObject> former) {
    Map<Identity, String> reasons = new HashMap<>();
    former.stream()
        .map(KubeObject::ref)
        .filter(ConfigReferences::isConfig)
        .map(Identity::of)
        .collect(groupingBy(Identity::namespace, toSet()))
        .forEach(
            (namespace, names) -> {
              List<Entry> users =
                  applied.stream().filter(entry -> mayRunPods(entry.ref(), namespace)).toList();
              List<KubeObject> keptUsers =
                  kept.stream().filter(member -> mayRunPods(member.ref(), namespace)).toList();
              // One with no pods, such as a CronJob, needs them for its next pod.
              keptUsers.forEach(
                  user ->
                      namesInKept(user)
                          .filter(names::contains)
                          .forEach(name -> reasons.put(name, user.ref() + " stays, and uses it")));
              try {
                if (!keptUsers.isEmpty() || !users.isEmpty()) {
                  search(namespace, names, reasons);
                }
              } catch (ForbiddenException e) {
                // A workload that has rolled out runs only what its template says.
                names.stream()
                    .filter(
                        name ->
                            keptUsers.stream().anyMatch(KubeObject::isMetadataOnly)
                                || users.stream().anyMatch(user -> mayStillUse(user, name)))
                    .forEach(
                        name ->
                            reasons.putIfAbsent(
                                name,
                                "pods may still use it; a later run deletes it, or one with the right to list pods in "
                                    + namespace));
              } catch (KindNotServedException e) {
                // This API runs no pods.
              }
            });
    return reasons;
  }

  /** A word may be the same as a name by chance. That is enough for a Secret, which has no copy. */
  private Stream<Identity> namesInKept(KubeObject user) {
    return Stream.concat(
        namedBy(user).stream(),
        quotedBy(user).filter(name -> !ofOthers || name.groupKind().equals("Secret")));
  }

  private void search(String namespace, Set<Identity> names, Map<Identity, String> reasons) {
    ResourceClient.of(cluster.connection(), PodLogs.PODS)
        .inNamespace(namespace)
        .selectingFields("status.phase!=Succeeded,status.phase!=Failed")
        .stream()
        .filter(pod -> !pod.isBeingDeleted())
        .forEach(
            pod -> {
              ownersAreHidden = false;
              for (Identity name : namedBy(pod)) {
                if (names.contains(name)
                    && !reasons.containsKey(name)
                    && staysWithBundle(pod, name, 0)) {
                  reasons.put(
                      name,
                      pod.ref()
                          + " still uses it"
                          + (ownersAreHidden ? ", and its owners may not be read" : "")
                          + (kept.isEmpty() ? "; a later run prunes it" : ""));
                }
              }
            });
  }

  private boolean staysWithBundle(KubeObject object, Identity used, int depth) {
    KubeObject member = stayingByUid.get(OwnerIndex.uid(object));
    if (member != null) {
      return !(rolloutsEnd
          && !member.isMetadataOnly()
          && member.gvk().group().equals("apps")
          && !namedBy(member).contains(used));
    }
    try {
      return depth < LONGEST_CHAIN
          && object.ownerReferences().stream()
              .filter(owner -> !going.contains(owner.uid()))
              .flatMap(
                  owner ->
                      Optional.ofNullable(stayingByUid.get(owner.uid()))
                          .or(() -> owners.computeIfAbsent(owner.uid(), uid -> read(owner, object)))
                          .stream())
              .anyMatch(owner -> staysWithBundle(owner, used, depth + 1));
    } catch (ForbiddenException e) {
      // A built-in workload's template has been read, but a custom resource may run any pod.
      ownersAreHidden = true;
      return !ofOthers
          || kept.stream().anyMatch(user -> Stage.of(user.gvk()) == Stage.CUSTOM_RESOURCES);
    }
  }

  private Optional<KubeObject> read(OwnerReference owner, KubeObject dependent) {
    return cluster
        .typeInAnyVersion(GroupVersionKind.of(owner.apiVersion(), owner.kind()))
        .flatMap(
            type ->
                NamedReads.read(
                        ResourceClient.of(cluster.connection(), type)
                            .beside(dependent.ref())
                            .metadataOnly(),
                        Set.of(owner.name()))
                    .stream()
                    .findFirst());
  }

  private static boolean mayRunPods(ObjectRef member, String namespace) {
    return Stage.of(member.gvk()).mayRunPods()
        && member.namespace().map(namespace::equals).orElse(true);
  }

  private boolean mayStillUse(Entry user, Identity name) {
    return user.object()
        .map(
            object ->
                namedBy(object).contains(name)
                    || (object.gvk().group().equals("apps")
                        && !rolloutsEnd
                        && user.outcome() != Outcome.CREATED
                        && Readiness.standard().assess(object).state() != State.CURRENT))
        .orElse(false);
  }
}
