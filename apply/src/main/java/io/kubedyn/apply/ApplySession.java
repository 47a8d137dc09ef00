package io.kubedyn.apply;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.applyset.ApplySet;
import io.kubedyn.apply.internal.applyset.Inventory;
import io.kubedyn.apply.internal.applyset.SetParent;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.Internal;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Operations;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Several applies to one target that count as one: they share one prune at the end, and a dry run
 * knows what the earlier ones would have created. For one thread.
 *
 * @hidden
 */
@Internal
public final class ApplySession {
  final DryRunState dryRunState = new DryRunState();
  private final List<Change> applied = new ArrayList<>();
  private final Set<String> managers = new HashSet<>();
  @Nullable private SetParent parent;
  @Nullable private ApplySettings pruneSettings;
  private boolean failed;
  private long enlistedAt;

  /**
   * Applies without pruning.
   *
   * @throws ApplyException with the report
   */
  public ApplyReport apply(Applier applier, Collection<KubeObject> objects) {
    ApplySettings settings = applier.settings();
    boolean failedBefore = failed;
    failed = true;
    ApplyReport report =
        settings
            .operations()
            .run(
                "apply",
                objects.size() + " objects",
                new ApplyRun(settings, List.copyOf(objects), this)::run);
    failed = failedBefore;
    applied.addAll(report.changes());
    return report;
  }

  /** Whether nothing has been applied. */
  public boolean isEmpty() {
    return applied.isEmpty();
  }

  /** Whether an earlier dry run would have created or changed what serves this kind. */
  public boolean wouldDefine(GroupVersionKind gvk) {
    return dryRunState.providerOf(gvk).isPresent();
  }

  /**
   * Prunes, if the applies were to, applied something, and all succeeded.
   *
   * @param all sessions whose objects are never pruned, in case two addresses lead to one cluster
   * @throws ApplyException with what was pruned
   */
  public ApplyReport prune(Collection<ApplySession> all) {
    SetParent recorded = parent;
    ApplySettings settings = pruneSettings;
    if (recorded == null || settings == null || failed) {
      return new ApplyReport(settings != null && settings.dryRun, List.of(), List.of());
    }
    // Two addresses may lead to one parent. Whoever saw it last prunes for both.
    List<ApplySession> twins =
        Stream.concat(Stream.of(this), all.stream())
            .distinct()
            .filter(
                other ->
                    other.equals(this) || (other.parent != null && other.parent.isSameAs(recorded)))
            .toList();
    if (!Collections.max(twins, Comparator.comparingLong(twin -> twin.enlistedAt)).equals(this)) {
      return new ApplyReport(settings.dryRun, List.of(), List.of());
    }
    Set<String> kept =
        Stream.concat(all.stream(), Stream.of(this))
            .flatMap(session -> session.applied.stream())
            .flatMap(change -> change.object().flatMap(KubeObject::uid).stream())
            .collect(toSet());
    Pruning pruning = new Pruning(settings, recorded);
    Operations operations = settings.operations();
    try {
      return operations.run(
          "prune",
          recorded.set.toString(),
          () ->
              operations.within(
                  Deadline.after(settings.timeout),
                  () -> {
                    pruning.run(
                        twins.stream().flatMap(twin -> twin.applied.stream()).toList(),
                        twins.stream().flatMap(twin -> twin.managers.stream()).collect(toSet()),
                        kept);
                    return new ApplyReport(settings.dryRun, pruning.changes(), List.of());
                  }));
    } catch (KubeException e) {
      throw new ApplyException(new ApplyReport(settings.dryRun, pruning.changes(), List.of()), e);
    }
  }

  /** Has the set's parent cover these objects, before they are written. */
  void enlist(ApplySettings settings, ApplySet set, Collection<ObjectRef> objects) {
    if (parent == null) {
      parent = new SetParent(set, settings.cluster.connection(), settings.dryRun);
      pruneSettings = settings;
    }
    enlistedAt = System.nanoTime();
    managers.add(settings.fieldManager);
    parent.cover(
        Inventory.of(
            set, objects.stream().filter(ref -> !set.isParent(ref)).toList(), Set.copyOf(managers)),
        objects.stream().anyMatch(set::isParent));
  }
}
