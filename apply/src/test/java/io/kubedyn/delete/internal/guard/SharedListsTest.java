package io.kubedyn.delete.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.logs.PodLogs;
import io.kubedyn.sweep.internal.scope.TypeInNamespace;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class SharedListsTest {
  private static final TypeInNamespace PODS = new TypeInNamespace(PodLogs.PODS, "shop");
  private static final Protection PRUNE = new Protection(KeepMarks.Purpose.PRUNE, false, List.of());

  private final Set<SharedLists> running = ConcurrentHashMap.newKeySet();

  @Test
  void aBatchGetsOnlyListsThatWereBegunAfterIt() {
    try (SharedLists first = new SharedLists(running);
        SharedLists second = new SharedLists(running)) {
      assertThat(list(first, PRUNE, "old")).isEqualTo("old");
      try (SharedLists late = new SharedLists(running)) {
        assertThat(list(late, PRUNE, "new")).isEqualTo("new");
      }
      assertThat(list(second, PRUNE, "unread")).isEqualTo("old");
    }
    assertThat(running).isEmpty();
  }

  @Test
  void anotherProtectionHasItsOwnList() {
    SharedLists lists = new SharedLists();

    assertThat(list(lists, PRUNE, "a")).isEqualTo("a");
    assertThat(list(lists, PRUNE.during(KeepMarks.Purpose.UNINSTALL), "b")).isEqualTo("b");
  }

  @Test
  void aFailureIsNotShared() {
    SharedLists lists = new SharedLists();
    assertThatThrownBy(
            () ->
                lists.get(
                    PRUNE,
                    PODS,
                    () -> {
                      throw new IllegalStateException("down");
                    }))
        .hasMessage("down");

    assertThat(list(lists, PRUNE, "a")).isEqualTo("a");
  }

  /** The name of the one object that the batch gets, if the server now has {@code stored}. */
  private static String list(SharedLists batch, Protection protection, String stored) {
    return batch
        .get(protection, PODS, () -> List.of(KubeObject.of("v1", "Pod", stored)))
        .get(0)
        .name();
  }
}
