package io.kubedyn.apply.internal.applyset;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.inventory.Found;
import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.inventory.OvertakenException;
import io.kubedyn.apply.internal.inventory.RecordLock;
import io.kubedyn.apply.internal.inventory.UndoLog;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.store.StateSecrets;
import io.kubedyn.sweep.Gap;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** A prune set, which a ConfigMap called its parent records. */
public final class PruneSet implements Inventory {
  public static final Duration LEASE = Duration.ofSeconds(10);

  public static final ResourceType CONFIG_MAPS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "ConfigMap"), "configmaps");

  /** For a larger input, the list would take memory when the call has the least. */
  private static final int MOST_LISTED_EARLY = 1000;

  private static final String TOOLING = "applyset.kubernetes.io/tooling";
  private static final String FORMAT = "kubedyn.io/format";

  /**
   * Present from the first write of an install, or the end of an uninstall, until an apply has
   * succeeded.
   */
  private static final FieldPath INSTALLING =
      FieldPath.of("metadata", "annotations", "kubedyn.io/installing");

  private final ApplySet set;
  private final Cluster cluster;
  private final boolean dryRun;
  private final ResourceClient client;
  private final RecordLock lock;
  private final SetUndoLog undoLog;

  /** As it was when the run last waited its turn, or first wrote it; null if there is none. */
  @Nullable private KubeObject stored;

  /** The annotations that are not the set's own, as first read. */
  @Nullable private Map<String, String> othersAnnotations;

  /** Whether the input holds the ConfigMap, which may then exist without the set's marks. */
  private boolean inInput;

  /** Whether an earlier release wrote the parent last, so that it does not name its members. */
  private boolean lacksNames;

  private boolean installing;
  private volatile boolean opened;
  private SetContents contents;

  /** A list of the members that began with the call's reads, and what it covers. */
  private record EarlyList(SetContents covered, Future<List<KubeObject>> labelled) {}

  @Nullable private EarlyList early;

  /**
   * A set as one call sees it.
   *
   * @param runId names the holder of the lock
   * @param lease how long a lock that is not renewed keeps other runs out
   * @param known where members may be, besides where the parent says
   */
  public PruneSet(
      ApplySet set,
      Cluster cluster,
      boolean dryRun,
      String runId,
      Duration lease,
      SetContents known) {
    this.set = set;
    this.cluster = cluster;
    this.dryRun = dryRun;
    this.contents = known;
    this.client =
        ResourceClient.of(cluster.connection(), CONFIG_MAPS)
            .inNamespace(set.namespace())
            .fieldManager("kubedyn-applyset");
    this.lock =
        new RecordLock(
            KubeObject.of("v1", "ConfigMap", set.name()),
            set.toString(),
            client,
            cluster.connection(),
            runId,
            lease);
    this.undoLog =
        new SetUndoLog(
            new StateSecrets(cluster.connection(), set.id(), set.namespace(), lock::hold),
            this::record,
            () ->
                Stream.concat(Stream.of(set.namespace()), contents.namespaces().stream()).toList());
  }

  /**
   * If all that is left of a member's set was spared, records that its next apply is an install.
   */
  public static void markUninstalled(
      Cluster cluster, KubeObject member, String defaultNamespace, Journal journal) {
    ApplySet set = new OtherSets(cluster.connection(), defaultNamespace).setOf(member).orElse(null);
    if (set == null) {
      return;
    }
    try (PruneSet found =
        new PruneSet(set, cluster, false, UUID.randomUUID().toString(), LEASE, SetContents.EMPTY)) {
      if (found.lock(why -> {})
          && found.members().stream()
              .allMatch(left -> left.isBeingDeleted() || journal.is(left.ref(), Outcome.SKIPPED))) {
        found.markUninstalled();
      }
    } catch (ForbiddenException e) {
      journal.addGaps(List.of(Gap.of("configmaps", set.namespace(), e)));
    } catch (InvalidInputException e) {
      // The parent is going too, or is another tool's.
    }
  }

  @Override
  public Optional<ObjectRef> location() {
    return Optional.of(ObjectRef.of(CONFIG_MAPS.gvk(), set.namespace(), set.name()));
  }

  @Override
  public KubeObject mark(KubeObject member) {
    return isRecord(member.ref()) ? member : member.withLabel(SetMarks.PART_OF, set.id());
  }

  @Override
  public boolean hasMember(KubeObject live) {
    // A restore from a backup loses managedFields. The recorded name then tells a member from a
    // copy.
    return set.hasMember(live, contents.managers())
        || (isUnproven(live) && contents.names().contains(SetContents.nameOf(live.ref())));
  }

  @Override
  public boolean isOfAnother(KubeObject live) {
    return !set.id().equals(live.labels().getOrDefault(SetMarks.PART_OF, set.id()))
        && (!SetMarks.mayInheritLabels(live)
            || !ManagedFields.appliersOf(live, SetMarks.MEMBER_LABEL).isEmpty());
  }

  /** Whether it has the set's label, which nobody is known to have applied or passed on to it. */
  private boolean isUnproven(KubeObject live) {
    return set.id().equals(live.labels().get(SetMarks.PART_OF))
        && !SetMarks.mayInheritLabels(live)
        && ManagedFields.appliersOf(live, SetMarks.MEMBER_LABEL).isEmpty();
  }

  @Override
  public List<KubeObject> members() {
    return new Members(cluster, set, contents)
        .list().stream().filter(this::countsAsMember).toList();
  }

  @Override
  public List<KubeObject> membersToPrune() {
    EarlyList list = early;
    early = null;
    if (list != null && list.covered().names().equals(contents.names())) {
      try {
        Operations operations = cluster.connection().operations();
        List<KubeObject> found =
            operations
                .await("list the members of " + set, list.labelled(), operations.deadline())
                .stream()
                .filter(this::countsAsMember)
                .toList();
        if (found.stream()
            .allMatch(
                member -> list.covered().names().contains(SetContents.nameOf(member.ref())))) {
          return found;
        }
      } catch (StatusException | UnavailableException e) {
        // The apply may have granted the right, or brought the API back.
      }
    }
    return members();
  }

  /**
   * Where the parent expects no former member, the prune's list need not come after the writes. If
   * it finds one after all, it is made again.
   */
  private void listEarly(List<ObjectRef> input) {
    SetContents coming =
        SetContents.of(set, input.stream().filter(ref -> !isRecord(ref)).toList(), Set.of());
    SetContents all = contents.plus(coming);
    Set<String> served =
        cluster.mapper().types().types().stream()
            .map(type -> type.gvk().groupKind())
            .collect(toSet());
    if (input.size() <= MOST_LISTED_EARLY
        && !lacksNames
        && coming.names().equals(all.names())
        && served.containsAll(all.groupKinds())) {
      early =
          new EarlyList(
              all, cluster.connection().operations().start(new Members(cluster, set, all)::list));
    }
  }

  private boolean countsAsMember(KubeObject labelled) {
    return !isRecord(labelled.ref())
        && (hasMember(labelled) || (lacksNames && isUnproven(labelled)));
  }

  @Override
  public Optional<String> objection(KubeObject member) {
    if (!hasMember(member)) {
      return Optional.of(
          isUnproven(member)
              ? "it has the set's label, but may be a copy of a member; delete it yourself, or remove the label"
              : "it is no member of " + set);
    }
    Optional<String> release = ManagedFields.helmRelease(member, contents.managers());
    if (release.isPresent()) {
      return release.map(name -> "it belongs to " + name);
    }
    return member.labels().containsKey(SetMarks.ID)
        ? Optional.of("it is the parent of another set")
        : Optional.empty();
  }

  @Override
  public Optional<KubeObject> stored() {
    return Optional.ofNullable(stored).filter(parent -> parent.labels().containsKey(SetMarks.ID));
  }

  @Override
  public Optional<Boolean> isInstall() {
    return Optional.of(installing);
  }

  @Override
  public void open(List<ObjectRef> input, Consumer<String> waiting) {
    inInput |= input.stream().anyMatch(this::isRecord);
    if (!opened) {
      awaitTurn(waiting, inInput);
      listEarly(input);
    }
  }

  @Override
  public boolean cover(
      List<ObjectRef> coming,
      Found found,
      String fieldManager,
      Consumer<String> waiting,
      Runnable writeHome) {
    boolean first = !opened;
    boolean waited =
        first
            && stored().isEmpty()
            && coming.stream().anyMatch(ref -> isRecord(ref) || isHome(ref));
    if (waited) {
      // A new set has no lock yet: its parent comes first, and the parent's namespace before that.
      writeHome.run();
      waited = awaitTurn(waiting, inInput);
    }
    while (true) {
      try {
        List<ObjectRef> members = coming.stream().filter(ref -> !isRecord(ref)).toList();
        installing = isInstall(found);
        undoLog.cover(members, found, contents.names());
        cover(SetContents.of(set, members, Set.of(fieldManager)));
        return waited;
      } catch (OvertakenException e) {
        if (!first) {
          throw e;
        }
        awaitTurn(waiting, inInput);
        waited = true;
      }
    }
  }

  /**
   * The members that a failed install left do not make an upgrade, and those of anyone else do. A
   * set of which nothing is left is installed anew.
   */
  private boolean isInstall(Found found) {
    return installing
        ? found.installed().stream().allMatch(live -> stored().isPresent() && hasMember(live))
        : !opened && stored().isPresent() && found.existing().isEmpty() && members().isEmpty();
  }

  /** Reads the parent once no other run is writing to the set. Returns whether the set exists. */
  private boolean awaitTurn(Consumer<String> waiting, boolean mayBeUnmarked) {
    early = null;
    Supplier<Optional<KubeObject>> read = () -> read(mayBeUnmarked);
    stored = (dryRun ? read.get() : lock.awaitFree(read, waiting)).orElse(null);
    contents = contents.plus(stored().map(SetContents::readFrom).orElse(SetContents.EMPTY));
    lacksNames =
        stored().filter(parent -> SetContents.readFrom(parent).names().isEmpty()).isPresent();
    installing = stored().map(parent -> parent.get(INSTALLING).isPresent()).orElse(true);
    undoLog.readFrom(stored());
    if (othersAnnotations == null && stored != null) {
      othersAnnotations = othersAnnotations(stored);
    }
    return stored().isPresent();
  }

  /**
   * Records where members are about to be written. The lock is taken only if that changes the
   * parent.
   *
   * @throws OvertakenException if another run has written since {@link #awaitTurn}
   */
  private void cover(SetContents coming) {
    contents = contents.plus(coming);
    // Missing names are added only when the parent is written anyway.
    // The lock of a run that died is taken over, or every later run would wait for it to expire.
    boolean covered =
        stored()
            .filter(
                parent ->
                    marked(parent, lacksNames ? contents.withoutNames() : contents).equals(parent)
                        && (lock.isHeld() || RecordLock.entryOf(parent).isEmpty()))
            .isPresent();
    if (!covered) {
      record();
    }
    opened = true;
  }

  @Override
  public boolean lock(Consumer<String> waiting) {
    while (awaitTurn(waiting, true)) {
      try {
        record();
        opened = true;
        return true;
      } catch (OvertakenException anotherWasFaster) {
        // It waits again.
      }
    }
    return false;
  }

  @Override
  public void beforeWrite() {
    if (opened) {
      undoLog.beforeWrite();
      lock.hold();
    }
  }

  @Override
  public <T> T whileLocked(Supplier<T> wait) {
    return lock.whileHeld(wait);
  }

  @Override
  public UndoLog undoLog() {
    return dryRun ? UndoLog.NONE : undoLog;
  }

  @Override
  public void markUninstalled() {
    if (!installing) {
      installing = true;
      record();
    }
  }

  @Override
  public void checkUnchanged() {
    if (dryRun) {
      return;
    }
    Optional<KubeObject> live = client.get(set.name());
    boolean edited =
        !inInput
            && othersAnnotations != null
            && live.filter(parent -> !othersAnnotations(parent).equals(othersAnnotations))
                .isPresent();
    if (!edited) {
      lock.check(live);
    }
    // Release 0.1.0 widens the inventory without taking the lock.
    if (edited
        || live.filter(parent -> !contents.plus(SetContents.readFrom(parent)).equals(contents))
            .isPresent()) {
      throw ConflictException.refused(
          "someone else changed the parent of "
              + set
              + ", so pruning has stopped; apply again once they are done");
    }
  }

  @Override
  public void settle(List<Entry> applied, Set<ObjectRef> spared, Set<String> fieldManagers) {
    // A member that was not written, such as a create-only one, is still an earlier manager's.
    Predicate<String> stillManages =
        manager ->
            !spared.isEmpty()
                || fieldManagers.contains(manager)
                || applied.stream()
                    .flatMap(entry -> entry.object().stream())
                    .anyMatch(
                        member ->
                            set.hasMember(member, Set.of(manager))
                                && !set.hasMember(member, fieldManagers));
    SetContents remaining =
        SetContents.of(
            set,
            Stream.concat(applied.stream().map(Entry::ref), spared.stream())
                .filter(ref -> !isRecord(ref))
                .toList(),
            contents.managers().stream().filter(stillManages).collect(toSet()));
    try {
      if (!dryRun
          && (undoLog.settle() || lock.isHeld() || installing || !remaining.equals(contents))) {
        lock.release(
            parent ->
                contents.plus(SetContents.readFrom(parent)).equals(contents)
                    ? marked(parent, remaining).without(INSTALLING)
                    : parent);
      }
    } catch (OvertakenException | ForbiddenException e) {
      // Too wide an inventory harms nobody. A caller may just have pruned its own rights.
    }
  }

  @Override
  public void delete(Consumer<KubeObject> request) {
    if (dryRun) {
      stored().ifPresent(request);
    } else {
      lock.end(request);
      opened = false;
    }
  }

  @Override
  public String toString() {
    return set.toString();
  }

  @Override
  public void close() {
    Optional.ofNullable(early).ifPresent(list -> list.labelled().cancel(true));
    lock.close();
  }

  private void record() {
    if (dryRun) {
      return;
    }
    try {
      stored = lock.update(parent -> marked(parent, contents.plus(SetContents.readFrom(parent))));
    } catch (NotFoundException e) {
      throw new NotFoundException(
          "cannot record "
              + set
              + ": "
              + e.status().message()
              + "; create its namespace, or put that in the input",
          e.status());
    }
    contents = SetContents.readFrom(stored);
  }

  private KubeObject marked(KubeObject parent, SetContents content) {
    return content
        .writeTo(
            undoLog.writeTo(
                installing ? parent.with(INSTALLING, "true") : parent.without(INSTALLING)))
        .withLabel(SetMarks.ID, set.id())
        .withAnnotation(TOOLING, "kubedyn/v1")
        .withAnnotation(FORMAT, "1");
  }

  private static Map<String, String> othersAnnotations(KubeObject parent) {
    Map<String, String> annotations = new HashMap<>(parent.annotations());
    annotations
        .keySet()
        .removeIf(
            key -> key.startsWith("kubedyn.io/") || key.startsWith("applyset.kubernetes.io/"));
    return annotations;
  }

  private Optional<KubeObject> read(boolean mayBeUnmarked) {
    Optional<KubeObject> live = client.get(set.name());
    live.ifPresent(parent -> checkIsOurs(parent, mayBeUnmarked));
    return live;
  }

  private void checkIsOurs(KubeObject parent, boolean mayBeUnmarked) {
    String id = parent.labels().get(SetMarks.ID);
    String tooling = parent.annotations().getOrDefault(TOOLING, "");
    String fault;
    if (parent.isBeingDeleted()) {
      fault = "is being deleted";
    } else if (id == null) {
      fault = mayBeUnmarked ? "" : "exists and is not a set's parent; choose another name";
    } else if (!id.equals(set.id()) || !tooling.startsWith("kubedyn/")) {
      fault = "belongs to another set or tool (" + tooling + "); choose another name";
    } else {
      fault =
          "1".equals(parent.annotations().get(FORMAT))
              ? ""
              : "is in format "
                  + parent.annotations().get(FORMAT)
                  + ", which needs a newer kubedyn";
    }
    if (!fault.isEmpty()) {
      throw new InvalidInputException("cannot use " + set + ": its ConfigMap " + fault);
    }
  }
}
