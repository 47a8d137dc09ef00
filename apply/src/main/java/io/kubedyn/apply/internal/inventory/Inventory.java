package io.kubedyn.apply.internal.inventory;

import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.order.Identity;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What knows a bundle's members, as one call sees it. It covers a member before that is written and
 * lets it go only after it is deleted, so it misses nothing wherever the process dies. In a dry run
 * it only reads.
 */
public interface Inventory extends AutoCloseable {

  /** The object that holds the record, whether or not it exists yet. */
  Optional<ObjectRef> location();

  /**
   * That object as it was last read; empty if there is none, or if it is not for the engine to
   * delete.
   */
  Optional<KubeObject> stored();

  /** The object with the marks of a member. */
  KubeObject mark(KubeObject member);

  boolean hasMember(KubeObject live);

  /**
   * Whether an object that is applied must become a member, because another tool deletes all that
   * the record lists.
   */
  default boolean isExclusive() {
    return false;
  }

  /** Whether the marks of a live object say that it is another bundle's. */
  boolean isOfAnother(KubeObject live);

  /**
   * Reads the record once no other run is writing, unless an earlier call of this method has.
   *
   * @param input the objects of the call, which may hold what the record is stored in
   */
  void open(List<ObjectRef> input, Consumer<String> waiting);

  /**
   * After {@link #open}, records where members are about to be written.
   *
   * @param writeHome applies the input's part of what the record is stored in, if it has to exist
   *     first
   * @return whether the members may have changed since {@link #open}
   * @throws OvertakenException if another run has written since an earlier call of this method
   */
  boolean cover(
      List<ObjectRef> coming,
      Found found,
      String fieldManager,
      Consumer<String> waiting,
      Runnable writeHome);

  /**
   * After {@link #cover} or {@link #lock}, whether an apply is an install; empty if there is no
   * record.
   */
  Optional<Boolean> isInstall();

  /** Waits for the lock and takes it. Returns false, with no lock, if there is no record. */
  boolean lock(Consumer<String> waiting);

  /**
   * To be called before each write to a member. Takes the lock the first time.
   *
   * @throws OvertakenException if what the run has read may be out of date
   * @throws ConflictException if the run has lost the lock
   */
  void beforeWrite();

  /** Runs a wait, and ends it with a {@link ConflictException} if the lock is lost meanwhile. */
  default <T> T whileLocked(Supplier<T> wait) {
    return wait.get();
  }

  default UndoLog undoLog() {
    return UndoLog.NONE;
  }

  /** Throws if someone else has written the record: they may be applying what we would prune. */
  void checkUnchanged();

  /** The metadata of the live members. One that is served under two groups comes twice. */
  List<KubeObject> members();

  /**
   * As {@link #members}, but those that the input has may be as they were before the apply, or
   * missing.
   */
  default List<KubeObject> membersToPrune() {
    return members();
  }

  /** Why an object that was listed as a member is not this bundle's to delete. */
  Optional<String> objection(KubeObject member);

  /**
   * Records the members that are left after a prune, and gives up the lock.
   *
   * @param spared the former members that stay
   * @param fieldManagers who applied the others
   */
  void settle(List<Entry> applied, Set<ObjectRef> spared, Set<String> fieldManagers);

  /**
   * Has the {@linkplain #stored record} deleted under the lock, which ends with it.
   *
   * @param request is given the record as the lock's last renewal has left it
   */
  void delete(Consumer<KubeObject> request);

  /**
   * Records that an uninstall has finished and left some members, so that the next apply is an
   * install.
   */
  void markUninstalled();

  /** Gives up the lock. */
  @Override
  void close();

  default boolean isRecord(ObjectRef ref) {
    return location().map(Identity::of).equals(Optional.of(Identity.of(ref)));
  }

  /** Whether this is the namespace that holds the record. */
  default boolean isHome(ObjectRef ref) {
    return location().map(at -> Identity.of(at).home()).equals(Optional.of(Identity.of(ref)));
  }
}
