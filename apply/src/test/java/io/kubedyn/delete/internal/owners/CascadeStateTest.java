package io.kubedyn.delete.internal.owners;

import static io.kubedyn.Fixtures.stored;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CascadeStateTest {
  private static final KubeObject OWNER = stored("v1", "ConfigMap", "owner");
  private static final KubeObject PART = stored("v1", "ConfigMap", "part");

  private final CascadeState state = new CascadeState();

  @ParameterizedTest
  @CsvSource({
    // events,               remains, certain, reported as gone
    "expected,                   true,  false, false",
    "expected absent,            false, true,  true",
    "expected unreadable,        true,  false, false",
    "expected deleting,          true,  true,  false",
    "expected adopted,           false, false, false",
    "expected deleting adopted,  true,  true,  false",
    "expected deleting expected, true,  true,  false",
    "expected gone expected,     false, true,  true",
    "expected gone deleting,     false, true,  true",
    "expected gone adopted,      false, true,  true",
    "gone,                       false, true,  false"
  })
  void followsADependent(String events, boolean remains, boolean certain, boolean reported) {
    for (String event : events.split(" ", -1)) {
      switch (event) {
        case "expected" -> state.expect(Map.of("part", PART));
        case "absent" -> state.compare(uid -> Optional.empty(), ref -> true);
        case "unreadable" -> state.compare(uid -> Optional.empty(), ref -> false);
        case "deleting" ->
            state.seen(PART.with("metadata.deletionTimestamp", "2026-01-01T00:00:00Z"));
        case "adopted" -> state.release(uid -> true);
        case "gone" -> state.gone("part");
        default -> throw new AssertionError(event);
      }
    }

    assertThat(state.remaining()).hasSize(remains ? 1 : 0);
    assertThat(state.certain().contains("part")).isEqualTo(certain);
    assertThat(state.dependents(false)).hasSize(reported ? 1 : 0);
    assertThat(state.dependents(true)).hasSize(remains || reported ? 1 : 0);
  }

  @Test
  void anOwnerIsNeverReleasedNorCountedAsADependent() {
    state.ownerDeleted(OWNER);
    state.expect(Map.of("owner", OWNER));
    state.release(uid -> true);
    assertThat(state.remaining()).containsExactly(OWNER);
    assertThat(state.sawGo(OWNER)).isFalse();

    state.gone("owner");
    assertThat(state.sawGo(OWNER)).isTrue();
    assertThat(state.dependents(true)).isEmpty();
  }
}
