package io.kubedyn.wait;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.watch.WatchSink;
import io.kubedyn.core.rest.ResourceClient;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * One stream of a wait, and the objects that it serves. The stream's thread only filters and posts;
 * the posted work runs on the waiting thread, so that no state is shared and users' code runs
 * there.
 */
abstract class Feed implements WatchSink {
  final WaitRun run;
  @Nullable private KubeException trouble;
  private boolean listed;

  /**
   * For the stream's thread. A kind that was never seen served may be a typo, and proves nothing.
   */
  private boolean wasServed;

  Feed(WaitRun run) {
    this.run = run;
  }

  /** What to list and watch. Called on the stream's thread. */
  abstract ResourceClient client();

  abstract GroupVersionKind gvk();

  /** Whether the objects are known to have existed, and so their kind. */
  boolean followsKnownObjects() {
    return false;
  }

  /** Called on the stream's thread. */
  abstract boolean concerns(KubeObject object);

  abstract void onListed(List<KubeObject> objects);

  abstract void onChanged(KubeObject object);

  abstract void onDeleted(KubeObject lastState);

  abstract Collection<Tracked> tracked();

  /** Whether nothing more is needed from this stream. */
  abstract boolean isSatisfied();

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
    List<KubeObject> relevant = objects.filter(this::concerns).toList();
    wasServed = true;
    run.post(
        this,
        () -> {
          listed = true;
          trouble = null;
          onListed(relevant);
        });
  }

  @Override
  public final void changed(KubeObject object) {
    if (concerns(object)) {
      run.post(this, () -> onChanged(object));
    }
  }

  @Override
  public final void deleted(KubeObject lastState) {
    if (concerns(lastState)) {
      run.post(this, () -> onDeleted(lastState));
    }
  }

  @Override
  public final void troubled(KubeException trouble) {
    if (trouble instanceof KindNotServedException
        && (wasServed || followsKnownObjects())
        && RemovedKinds.isRemoved(run.settings.connection, gvk())) {
      listed(Stream.empty());
    }
    run.post(this, () -> this.trouble = trouble);
  }

  @Override
  public final void recovered() {
    run.post(this, () -> trouble = null);
  }

  @Override
  public final void failed(Throwable failure) {
    run.abort(this, failure);
  }
}
