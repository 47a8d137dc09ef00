package io.kubedyn.apply;

import io.kubedyn.apply.internal.applyset.SetParent;
import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.internal.order.Bundle;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.annotation.Nullable;

/** What the parts of one apply or uninstall share. */
final class RunContext implements ObjectApplier.Run {
  final ApplySettings settings;
  final ApplyLog log;
  final Progress progress;
  final Bundle bundle;
  @Nullable final SetParent parent;
  private final List<ObjectRef> members;

  /** {@code members} are where this run's objects go, and those of a plan's earlier phases. */
  RunContext(
      ApplySettings settings,
      ApplyLog log,
      Progress progress,
      Bundle bundle,
      @Nullable SetParent parent,
      List<ObjectRef> members) {
    this.settings = settings;
    this.log = log;
    this.progress = progress;
    this.bundle = bundle;
    this.parent = parent;
    this.members = members;
  }

  /** The same run with a log of its own, for what it does after its failure. */
  RunContext afterFailure() {
    return new RunContext(
        settings, new ApplyLog(false), settings.progress(0), bundle, parent, members);
  }

  /**
   * Runs requests under a deadline. Waits are kept outside, so that they have time to explain a
   * timeout.
   */
  void within(Deadline deadline, Runnable work) {
    var unused =
        settings
            .operations()
            .within(
                deadline,
                () -> {
                  work.run();
                  return true;
                });
  }

  @Override
  public List<ObjectRef> members() {
    return members;
  }

  @Override
  public Set<String> kindsOfTheSet() {
    return parent == null ? Set.of() : parent.inventory().groupKinds();
  }

  @Override
  public Optional<KubeObject> crdOf(GroupVersionKind gvk) {
    return bundle.crdOf(gvk);
  }

  @Override
  public KubeObject afterRead(KubeObject desired, Optional<KubeObject> live) {
    if (settings.rollsBack) {
      log.noteRead(new ApplyLog.Read(desired, live));
    }
    return settings.review == null || (Hook.isAnnotated(desired) && settings.followsAnnotations)
        ? desired
        : settings.review.confirm(settings, desired, live);
  }

  @Override
  public void beforeWrite() {
    if (parent != null) {
      parent.beforeWrite();
    }
  }

  @Override
  public void waiting(String why) {
    progress.waiting(why);
  }

  @Override
  public void warn(String warning) {
    log.warn(warning);
  }
}
