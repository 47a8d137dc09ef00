package io.kubedyn.delete.internal.guard;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import java.util.List;
import java.util.Map;

/**
 * The one way into the guard. Prunes, uninstalls, sweeps, rollbacks, recreations, hooks and the
 * reconciler differ only in their {@link DeletePolicy}.
 */
public final class Deleter {
  private final DeleteRun run;

  public Deleter(DeleteRun run) {
    this.run = run;
  }

  /**
   * Deletes one object as a part of other work, whose journal gets only what could not be read. If
   * that work is a dry run, it only asks the guard.
   *
   * @return what became of the object
   */
  public static Entry deleteOne(
      Cluster cluster,
      DeleteOptions options,
      Journal work,
      KubeObject object,
      List<KubeObject> staying,
      DeletePolicy policy) {
    Journal own = new Journal(work.isDryRun());
    try {
      Removal removal =
          new Deleter(new DeleteRun(cluster, options, own)).plan(List.of(object), staying, policy);
      if (!work.isDryRun()) {
        removal.run();
      }
    } finally {
      work.addGaps(own.gaps());
    }
    return own.get(Journal.Key.of(object.ref())).orElse(Entry.about(object, Outcome.DELETED));
  }

  /** Why the guard would keep some of these objects. Deletes nothing. */
  public static Map<KubeObject, String> wouldKeep(
      Cluster cluster, List<KubeObject> objects, List<KubeObject> staying, DeletePolicy policy) {
    return new Deleter(new DeleteRun(cluster, DeleteOptions.defaults(), new Journal(true)))
        .plan(objects, staying, policy)
        .spared(objects);
  }

  /**
   * Reads what would go with the objects, and records those that are spared. Deletes nothing.
   *
   * @param staying the objects that must outlive the removal
   * @throws KubeException if it cannot find out what is safe; every object is then recorded as
   *     failed
   */
  public Removal plan(List<KubeObject> going, List<KubeObject> staying, DeletePolicy policy) {
    return new Removal(run, policy, going, staying);
  }

  /** Makes the {@linkplain #plan plan}, and carries it out. */
  public void delete(List<KubeObject> going, List<KubeObject> staying, DeletePolicy policy) {
    plan(going, staying, policy).run();
  }
}
