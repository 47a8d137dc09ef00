package io.kubedyn.wait;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecentChangesTest {
  private static final KubeObject CHANGED =
      KubeObject.of("example.com/v1", "Widget", "w")
          .with("metadata.uid", "u")
          .with("metadata.generation", 2)
          .with("status.phase", "Done");
  private static final Verdict MET = Verdict.met("phase is Done");

  @Test
  void aStatusFromBeforeAChangeIsPendingUntilItsControllerWritesAnother() {
    RecentChanges changes =
        new RecentChanges(object -> true, Duration.ofMinutes(1), List.of(CHANGED));

    assertThat(changes.qualify(CHANGED, MET).isPending()).isTrue();
    assertThat(changes.qualify(CHANGED, Verdict.failed("phase is Failed")).isPending()).isTrue();
    assertThat(changes.qualify(CHANGED.with("status.size", 2), MET)).isEqualTo(MET);
  }

  @Test
  void withNoTimeLeftItIsUnverified() {
    assertThat(
            new RecentChanges(object -> true, Duration.ZERO, List.of())
                .qualify(CHANGED, MET)
                .isUnverified())
        .isTrue();
  }

  @Test
  void anUnchangedObjectAndAStatusThatNamesItsGenerationNeedNoTime() {
    assertThat(
            new RecentChanges(object -> false, Duration.ofMinutes(1), List.of())
                .qualify(CHANGED, MET))
        .isEqualTo(MET);
    assertThat(
            new RecentChanges(object -> true, Duration.ofMinutes(1), List.of())
                .qualify(CHANGED.with("status.observedGeneration", 2), MET))
        .isEqualTo(MET);
  }
}
