package io.kubedyn.wait;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.watch.Subscription;
import io.kubedyn.core.internal.watch.WatchSink;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * One subscription of a wait, and the objects that it serves. Only the thread that drives the wait
 * calls it.
 */
abstract class Feed implements WatchSink {
  final WaitRun run;
  @Nullable private KubeException trouble;
  private boolean listed;
  private final Set<Tracked> unmet = new LinkedHashSet<>();
  private final Set<Tracked> open = new HashSet<>();

  /** A kind that was never seen served may be a typo, and proves nothing. */
  private boolean wasServed;

  Feed(WaitRun run, boolean followsKnownObjects) {
    this.run = run;
    this.wasServed = followsKnownObjects;
  }

  abstract Subscription subscribe(Runnable wake);

  abstract GroupVersionKind gvk();

  abstract void onListed(List<KubeObject> objects);

  abstract Collection<Tracked> tracked();

  /** Whether all is as it should be, by current evidence. */
  boolean isSatisfied() {
    return listed && unmet.isEmpty() && (trouble == null || open.isEmpty());
  }

  /** Whether nothing that the stream may still bring can change a verdict. */
  boolean isSettled() {
    return isSatisfied() && open.isEmpty();
  }

  final void add(Tracked object) {
    unmet.add(object);
    open.add(object);
  }

  final void remove(Tracked object) {
    unmet.remove(object);
    open.remove(object);
    run.forget(object);
  }

  final void update(Tracked object, Runnable change) {
    run.update(object, change);
    if (object.verdict().isMet()) {
      unmet.remove(object);
    } else {
      unmet.add(object);
    }
    if (object.isFinal()) {
      open.remove(object);
    }
  }

  /**
   * For conditions that look at the clock. What cannot be read now may have changed, so the clock
   * alone must not decide it.
   */
  final void judgeAgain() {
    if (trouble == null) {
      List.copyOf(unmet).forEach(object -> update(object, object::judgeAgain));
    }
  }

  /** What is lacking that no single object shows. */
  Optional<String> shortfall() {
    return Optional.empty();
  }

  /** Whether the first read has ended, well or not. */
  final boolean hasLooked() {
    return listed || trouble != null;
  }

  final boolean hasListed() {
    return listed;
  }

  @Nullable
  final KubeException trouble() {
    return trouble;
  }

  @Override
  public final void listed(Stream<KubeObject> objects) {
    wasServed = true;
    listed = true;
    trouble = null;
    onListed(objects.toList());
  }

  @Override
  public final void troubled(KubeException trouble) {
    if (trouble instanceof KindNotServedException
        && wasServed
        && RemovedKinds.isRemoved(run.settings.connection, gvk())) {
      listed(Stream.empty());
      wasServed = false;
    }
    this.trouble = trouble;
  }

  @Override
  public final void recovered() {
    trouble = null;
  }

  @Override
  public final void failed(Throwable failure) {
    throw Failures.unchecked("wait for " + run.subject, failure);
  }
}
