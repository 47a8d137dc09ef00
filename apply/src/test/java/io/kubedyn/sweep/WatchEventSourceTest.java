package io.kubedyn.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.UnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WatchEventSourceTest {
  @Test
  void aNewListTellsWhatHappenedUnseenAndIgnoredSelectorsAreApplied() {
    List<String> events = new ArrayList<>();
    WatchEventSource mirror =
        new WatchEventSource(
            "configmaps",
            "",
            object -> !object.name().equals("foreign"),
            event ->
                events.add(event.type() + " " + event.object().map(KubeObject::name).orElse("")),
            failure -> {});
    mirror.listed(
        Stream.of(
            object("same", "u1", "1"),
            object("changed", "u2", "1"),
            object("replaced", "u3", "1"),
            object("gone", "u4", "1")));
    events.clear();

    mirror.troubled(new UnavailableException("down", null));
    mirror.troubled(new UnavailableException("still down", null));
    mirror.listed(
        Stream.of(
            object("same", "u1", "1"),
            object("changed", "u2", "2"),
            object("replaced", "u5", "3"),
            object("foreign", "u6", "4")));

    assertThat(events)
        .containsExactly(
            "GAP ",
            "MODIFIED changed",
            "DELETED replaced",
            "ADDED replaced",
            "DELETED gone",
            "GAP_CLOSED ");
  }

  @Test
  void otherContentUnderTheSameVersionIsAChange() {
    List<WatchEvent.Type> events = new ArrayList<>();
    WatchEventSource source =
        new WatchEventSource(
            "configmaps", "", object -> true, event -> events.add(event.type()), failure -> {});

    source.listed(Stream.of(object("a", "u1", "7").with("data.key", "lost")));
    source.listed(Stream.of(object("a", "u1", "7").with("data.key", "written anew")));

    assertThat(events).containsExactly(WatchEvent.Type.ADDED, WatchEvent.Type.MODIFIED);
  }

  private static KubeObject object(String name, String uid, String version) {
    return KubeObject.of("v1", "ConfigMap", name)
        .with("metadata.uid", uid)
        .with("metadata.resourceVersion", version);
  }
}
