package io.kubedyn.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("counts the JVM's child processes")
class ChildTest {
  @Test
  void argumentsReachTheProgramUntouched() {
    assertThat(
            Child.run(List.of("/bin/echo", "a  b", "$HOME", "*", "'"), Map.of(), "", Poll.PATIENCE))
        .isEqualTo("a  b $HOME * '\n");
  }

  @Test
  void largeInputAndOutputDoNotBlockEachOther() {
    String text = "x".repeat(1 << 20);

    assertThat(Child.run(List.of("/bin/cat"), Map.of(), text, Poll.PATIENCE)).isEqualTo(text);
  }

  @Test
  void aProgramThatOverrunsIsKilled() {
    assertThatThrownBy(() -> Child.run(List.of("/bin/sleep", "600"), Map.of(), "", Duration.ZERO))
        .hasMessageContaining("sleep did not finish");
    assertThat(ProcessHandle.current().descendants()).isEmpty();
  }
}
