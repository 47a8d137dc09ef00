package io.kubedyn.apply.internal.applyset;

import io.kubedyn.core.ConflictException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.normalize.SetMarks;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/**
 * The ConfigMap that records a prune set, as one run sees it. It grows before any member is written
 * and shrinks only after pruning, so at every moment it covers every member, wherever the process
 * dies. A dry run only reads it.
 */
public final class SetParent implements AutoCloseable {
  static final ResourceType CONFIG_MAPS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "ConfigMap"), "configmaps");
  private static final String TOOLING = "applyset.kubernetes.io/tooling";
  private static final String FORMAT = "kubedyn.io/format";

  /** Present from a set's first write until an apply of it has succeeded. */
  private static final String INSTALLING = "kubedyn.io/installing";

  public final ApplySet set;
  private final boolean dryRun;
  private final ResourceClient client;
  private final SetLock lock;

  /** As it was when the run last waited its turn, or first wrote it; null if there is none. */
  @Nullable private KubeObject stored;

  /** The annotations that are not the set's own, as first read. */
  @Nullable private Map<String, String> othersAnnotations;

  private boolean inInput;
  private boolean installing;
  private volatile boolean opened;
  private Inventory inventory = Inventory.EMPTY;

  /** {@code runId} names the holder of the lock. */
  public SetParent(ApplySet set, Connection connection, boolean dryRun, String runId) {
    this.set = set;
    this.dryRun = dryRun;
    this.client =
        ResourceClient.of(connection, CONFIG_MAPS)
            .inNamespace(set.namespace())
            .fieldManager("kubedyn-applyset");
    this.lock = new SetLock(set, client, connection.operations(), runId);
  }

  public Inventory inventory() {
    return inventory;
  }

  public Optional<KubeObject> stored() {
    return Optional.ofNullable(stored).filter(parent -> parent.labels().containsKey(SetMarks.ID));
  }

  /** Whether no apply of the set has succeeded yet. */
  public boolean isInstalling() {
    return installing;
  }

  /**
   * Records that the set was uninstalled but for its parent, so that the next apply is an install.
   * Needs the lock.
   */
  public void markUninstalled() {
    installing = true;
    record();
  }

  /** Notes that the input holds the ConfigMap, which may then exist without the set's marks. */
  public void allowUnmarked() {
    inInput = true;
  }

  /** Reads the parent once no other run is writing to the set. Returns whether the set exists. */
  public boolean awaitTurn(Consumer<String> waiting) {
    stored = (dryRun ? read() : lock.awaitFree(this::read, waiting)).orElse(null);
    inventory = inventory.plus(stored().map(Inventory::readFrom).orElse(Inventory.EMPTY));
    installing = stored().map(parent -> parent.annotations().containsKey(INSTALLING)).orElse(true);
    if (othersAnnotations == null && stored != null) {
      othersAnnotations = othersAnnotations(stored);
    }
    return stored().isPresent();
  }

  /**
   * Records where members are about to be written. The lock is taken only if that changes the
   * parent.
   *
   * @throws SetChangedException if another run has written since {@link #awaitTurn}
   */
  public void cover(Inventory coming) {
    inventory = inventory.plus(coming);
    // The lock of a run that died is taken over, or every later run would wait for it to expire.
    boolean covered =
        stored()
            .filter(
                parent ->
                    marked(parent, inventory).equals(parent)
                        && (lock.isHeld() || SetLock.entryOf(parent).isEmpty()))
            .isPresent();
    if (!covered) {
      record();
    }
    opened = true;
  }

  /** Waits for the lock and takes it. Returns false, with no lock, if the set does not exist. */
  public boolean lock(Consumer<String> waiting) {
    while (awaitTurn(waiting)) {
      try {
        record();
        opened = true;
        return true;
      } catch (SetChangedException anotherWasFaster) {
        // It waits again.
      }
    }
    return false;
  }

  /**
   * To be called before each write to a member. Takes the lock the first time.
   *
   * @throws SetChangedException if what the run has read may be out of date
   * @throws ConflictException if the run has lost the lock
   */
  public void beforeWrite() {
    if (opened) {
      lock.hold();
    }
  }

  /** Throws if someone else has written the parent: they may be applying what we would prune. */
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
        || live.filter(parent -> !inventory.plus(Inventory.readFrom(parent)).equals(inventory))
            .isPresent()) {
      throw SetLock.overtaken(
          "someone else changed the parent of "
              + set
              + ", so pruning has stopped; apply again once they are done");
    }
  }

  /** Records where members are, now that the others are gone, and gives up the lock. */
  public void shrinkTo(Inventory remaining) {
    try {
      if (!dryRun && (lock.isHeld() || installing || !remaining.equals(inventory))) {
        lock.release(
            parent ->
                inventory.plus(Inventory.readFrom(parent)).equals(inventory)
                    ? marked(parent, remaining)
                        .without(FieldPath.of("metadata", "annotations", INSTALLING))
                    : parent);
      }
    } catch (SetChangedException | ForbiddenException e) {
      // Too wide an inventory harms nobody. A caller may just have pruned its own rights.
    }
  }

  /** Has the parent deleted under the lock, which ends with it. */
  public void delete(Runnable request) {
    if (dryRun) {
      request.run();
    } else {
      lock.end(request);
      opened = false;
    }
  }

  @Override
  public void close() {
    lock.close();
  }

  private void record() {
    if (dryRun) {
      return;
    }
    try {
      stored = lock.update(parent -> marked(parent, inventory.plus(Inventory.readFrom(parent))));
    } catch (NotFoundException e) {
      throw new NotFoundException(
          "cannot record "
              + set
              + ": "
              + e.status().message()
              + "; create its namespace, or put that in the input",
          e.status());
    }
    inventory = Inventory.readFrom(stored);
  }

  private KubeObject marked(KubeObject parent, Inventory content) {
    return content
        .writeTo(installing ? parent.withAnnotation(INSTALLING, "true") : parent)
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

  private Optional<KubeObject> read() {
    Optional<KubeObject> live = client.get(set.name());
    live.ifPresent(this::checkIsOurs);
    return live;
  }

  private void checkIsOurs(KubeObject parent) {
    String id = parent.labels().get(SetMarks.ID);
    String tooling = parent.annotations().getOrDefault(TOOLING, "");
    String fault;
    if (parent.isBeingDeleted()) {
      fault = "is being deleted";
    } else if (id == null) {
      fault = inInput ? "" : "exists and is not a set's parent; choose another name";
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
