package io.kubedyn.release.internal.run;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.inventory.Found;
import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.inventory.UndoLog;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.request.NamedReads;
import io.kubedyn.internal.store.StateSecrets;
import io.kubedyn.release.internal.record.History;
import io.kubedyn.release.internal.record.ReleaseName;
import io.kubedyn.release.internal.record.ReleaseRecord;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A release as the engine sees it. A member is an object that a kept revision names, and that has
 * Helm's marks for this release.
 */
final class ReleaseInventory implements Inventory {
  private static final String NAME = "meta.helm.sh/release-name";
  private static final String NAMESPACE = "meta.helm.sh/release-namespace";

  private final Cluster cluster;
  private final History history;
  private final ReleaseName release;
  private final RevisionLock lock;
  private final Set<ObjectRef> named;
  private final Consumer<Boolean> begin;
  private boolean isInstall;

  /**
   * Sends nothing.
   *
   * @param named what the kept revisions name
   * @param begin stores the pending record of an install or an upgrade, once the engine's checks
   *     have passed
   */
  ReleaseInventory(
      Cluster cluster,
      History history,
      Set<ObjectRef> named,
      RevisionLock lock,
      Consumer<Boolean> begin) {
    this.cluster = cluster;
    this.history = history;
    this.release = history.release();
    this.named = named;
    this.lock = lock;
    this.begin = begin;
    this.isInstall =
        history
            .latest()
            .filter(latest -> !latest.status().equals(ReleaseRecord.UNINSTALLED))
            .isEmpty();
  }

  @Override
  public Optional<ObjectRef> location() {
    return Optional.of(
        ObjectRef.of(StateSecrets.SECRETS.gvk(), release.namespace(), release.prefix()));
  }

  @Override
  public Optional<KubeObject> stored() {
    return Optional.empty();
  }

  @Override
  public KubeObject mark(KubeObject member) {
    return member
        .withLabel("app.kubernetes.io/managed-by", "Helm")
        .withAnnotation(NAME, release.name())
        .withAnnotation(NAMESPACE, release.namespace());
  }

  @Override
  public boolean hasMember(KubeObject live) {
    return release.name().equals(live.annotations().get(NAME))
        && release.namespace().equals(live.annotations().get(NAMESPACE));
  }

  @Override
  public boolean isExclusive() {
    return true;
  }

  @Override
  public boolean isOfAnother(KubeObject live) {
    return !ManagedFields.appliersOf(live, SetMarks.MEMBER_LABEL).isEmpty();
  }

  @Override
  public void open(List<ObjectRef> input, Consumer<String> waiting) {}

  @Override
  public boolean cover(
      List<ObjectRef> coming,
      Found found,
      String fieldManager,
      Consumer<String> waiting,
      Runnable writeHome) {
    isInstall =
        history.isInstalling()
            ? found.installed().stream().allMatch(this::hasMember)
            : history.requireLatest().isHalfUninstalled() && found.installed().isEmpty();
    if (history.records().isEmpty()) {
      writeHome.run();
    }
    begin.accept(isInstall);
    return false;
  }

  @Override
  public Optional<Boolean> isInstall() {
    return Optional.of(isInstall);
  }

  @Override
  public boolean lock(Consumer<String> waiting) {
    return true;
  }

  /** A new release's namespace is written before there is a record to hold. */
  @Override
  public void beforeWrite() {
    if (lock.hasBegun() || !history.records().isEmpty()) {
      lock.hold();
    }
  }

  @Override
  public <T> T whileLocked(Supplier<T> wait) {
    return lock.whileHeld(wait);
  }

  /**
   * Undoing a failed install also deletes what earlier tries have left, if those were to be undone
   * too.
   */
  @Override
  public UndoLog undoLog() {
    return new UndoLog() {
      @Override
      public boolean hasUnfinishedRun() {
        return isInstall && history.hasOnlyInstallsToUndo();
      }
    };
  }

  @Override
  public void checkUnchanged() {
    lock.checkNoNewerRevision();
  }

  @Override
  public List<KubeObject> members() {
    Map<ObjectRef, Set<String>> namesByPlace =
        named.stream()
            .collect(
                groupingBy(
                    ref -> ObjectRef.of(ref.gvk(), ref.namespace().orElse(""), ""),
                    LinkedHashMap::new,
                    mapping(ObjectRef::name, toSet())));
    return cluster
        .connection()
        .operations()
        .map(
            List.copyOf(namesByPlace.entrySet()),
            place ->
                cluster
                    .typeInAnyVersion(place.getKey().gvk())
                    .map(
                        type ->
                            NamedReads.read(
                                ResourceClient.of(cluster.connection(), type)
                                    .beside(place.getKey())
                                    .metadataOnly()
                                    .withoutWarnings(),
                                place.getValue()))
                    .orElse(List.of()))
        .stream()
        .flatMap(List::stream)
        .filter(this::hasMember)
        .toList();
  }

  @Override
  public Optional<String> objection(KubeObject member) {
    return !hasMember(member)
        ? Optional.of("it is no member of " + release)
        : isOfAnother(member) ? Optional.of("it belongs to a prune set") : Optional.empty();
  }

  @Override
  public void settle(List<Entry> applied, Set<ObjectRef> spared, Set<String> fieldManagers) {}

  @Override
  public void delete(Consumer<KubeObject> request) {}

  @Override
  public void markUninstalled() {
    lock.markUninstalled();
  }

  /** The lock is its caller's, which records the outcome with it. */
  @Override
  public void close() {}

  @Override
  public String toString() {
    return release.toString();
  }
}
