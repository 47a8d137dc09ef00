package io.kubedyn.sweep;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.watch.WatchSink;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Turns one type's lists and changes into events. It remembers each object's name and version, to
 * tell after a new list what happened unseen. Used by one thread at a time.
 */
class WatchEventSource implements WatchSink {
  /** With a hash of the content, because a restored etcd gives out the same versions again. */
  private record Known(ObjectRef ref, String uid, String version, int content) {}

  private final String subject;
  private final String namespace;
  private final Predicate<KubeObject> selects;
  private final Consumer<WatchEvent> events;
  private final Consumer<Throwable> onFailure;
  private final Map<String, Known> known = new HashMap<>();
  @Nullable private Gap gap;

  WatchEventSource(
      String subject,
      String namespace,
      Predicate<KubeObject> selects,
      Consumer<WatchEvent> events,
      Consumer<Throwable> onFailure) {
    this.subject = subject;
    this.namespace = namespace;
    this.selects = selects;
    this.events = events;
    this.onFailure = onFailure;
  }

  @Override
  public void listed(Stream<KubeObject> objects) {
    Set<String> missing = new HashSet<>(known.keySet());
    objects.forEach(
        object -> {
          missing.remove(key(object));
          changed(object);
        });
    missing.forEach(this::vanished);
    recovered();
  }

  @Override
  public void changed(KubeObject object) {
    if (!selects.test(object)) {
      deleted(object);
      return;
    }
    Known now =
        new Known(
            object.ref(),
            object.uid().orElse(""),
            object.resourceVersion().orElse(""),
            object.toJsonTree().hashCode());
    Known before = known.get(key(object));
    if (before != null && !before.uid().equals(now.uid())) {
      vanished(key(object));
      before = null;
    }
    if (before == null || !before.equals(now)) {
      events.accept(
          new WatchEvent(
              before == null ? WatchEvent.Type.ADDED : WatchEvent.Type.MODIFIED, object, null));
      known.put(key(object), now);
    }
  }

  @Override
  public void deleted(KubeObject lastState) {
    if (known.remove(key(lastState)) != null) {
      events.accept(new WatchEvent(WatchEvent.Type.DELETED, lastState, null));
    }
  }

  @Override
  public void troubled(KubeException trouble) {
    openGap(trouble);
  }

  @Override
  public void recovered() {
    if (gap != null) {
      events.accept(new WatchEvent(WatchEvent.Type.GAP_CLOSED, null, gap));
      gap = null;
    }
  }

  @Override
  public void failed(Throwable failure) {
    onFailure.accept(failure);
  }

  /** Tells of a gap once, however often the reading fails. */
  void openGap(RuntimeException cause) {
    Gap now = Gap.of(subject, namespace, cause);
    if (!now.equals(gap)) {
      recovered();
      events.accept(new WatchEvent(WatchEvent.Type.GAP, null, now));
      gap = now;
    }
  }

  private void vanished(String key) {
    Known gone = requireNonNull(known.get(key));
    KubeObject stub =
        KubeObject.of(gone.ref().gvk().apiVersion(), gone.ref().gvk().kind(), gone.ref().name())
            .with("metadata.uid", gone.uid());
    deleted(gone.ref().namespace().map(stub::withNamespace).orElse(stub).markedMetadataOnly());
  }

  private static String key(KubeObject object) {
    return object.namespace().orElse("") + "/" + object.name();
  }
}
