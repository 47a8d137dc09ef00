package io.kubedyn.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.sweep.Watch;
import io.kubedyn.sweep.WatchEvent;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Follows a watch, and holds each event against those before it and against the cluster. */
final class Witness implements AutoCloseable {
  private final Watch watch;
  private final Predicate<KubeObject> isStored;
  private final Map<String, String> versionsByUid = new HashMap<>();

  Witness(Watch watch, Predicate<KubeObject> isStored) {
    this.watch = watch;
    this.isStored = isStored;
  }

  /** Takes events until they add up to what the cluster holds. */
  void catchUpWith(Supplier<List<KubeObject>> truth) {
    Deadline deadline = Deadline.after(Duration.ofMinutes(2));
    for (Map<String, String> wanted = versions(truth.get()); !versionsByUid.equals(wanted); ) {
      if (deadline.hasPassed()) {
        assertThat(versionsByUid).as("what the watch adds up to").isEqualTo(wanted);
      }
      Optional<WatchEvent> event = watch.next(Duration.ofMillis(500));
      event.ifPresent(e -> e.object().ifPresent(object -> take(e.type(), object)));
      wanted = event.isPresent() ? wanted : versions(truth.get());
    }
  }

  private void take(WatchEvent.Type type, KubeObject object) {
    String uid = object.uid().orElseThrow();
    assertThat(versionsByUid.containsKey(uid))
        .as("known before %s %s", type, object)
        .isEqualTo(type != WatchEvent.Type.ADDED);
    if (type == WatchEvent.Type.DELETED) {
      assertThat(isStored.test(object))
          .as("%s is stored, and was reported deleted", object)
          .isFalse();
      versionsByUid.remove(uid);
    } else {
      versionsByUid.put(uid, object.resourceVersion().orElseThrow());
    }
  }

  private static Map<String, String> versions(List<KubeObject> objects) {
    return objects.stream()
        .collect(
            Collectors.toMap(
                object -> object.uid().orElseThrow(),
                object -> object.resourceVersion().orElseThrow()));
  }

  @Override
  public void close() {
    watch.close();
  }
}
