package io.kubedyn.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** The streams that waits open and close. */
@ExtendWith(ControlPlaneExtension.class)
@Isolated("reads everyone's requests, and looks at all of the JVM's threads")
class StreamsIT extends WaitFixture {
  @Test
  void returnsTheObjectThatMetTheConditionAndSelectsItByName() {
    ObjectRef late = ObjectRef.of(CONFIG_MAPS.gvk(), "late");
    RequestLog log = plane.requests();

    Optional<KubeObject> met =
        meanwhile(waiter, () -> finish(configMap("late").name())).await(late, DONE, LONG);

    assertThat(met.orElseThrow().string("data.done")).contains("yes");
    assertThat(log.entries())
        .filteredOn(request -> Set.of("list", "watch").contains(request.verb()))
        .hasSize(2)
        .allMatch(request -> request.uri().contains("metadata.name%3Dlate"));
  }

  @Test
  void aThousandObjectsShareOneStream() {
    List<KubeObject> objects =
        connection
            .operations()
            .map(IntStream.range(0, 1000).mapToObj(i -> "c" + i).toList(), this::configMap);
    Condition allButOneAtOnce =
        DONE.or(Conditions.matching("is not c7", object -> !object.name().equals("c7")));
    RequestLog log = plane.requests();

    WaitReport report =
        meanwhile(waiter, () -> finish("c7")).awaitAll(objects, allButOneAtOnce, LONG);

    assertThat(report.objects()).hasSize(1000);
    assertThat(log.entries())
        .extracting(LoggedRequest::verb)
        .containsExactlyInAnyOrder("list", "watch", "patch");
  }

  @Test
  void aTimeoutAnInterruptAndACloseReleaseTheStreams() {
    KubeObject a = configMap("a");

    assertThatThrownBy(() -> waiter.await(a, DONE, Duration.ofMillis(300)))
        .isInstanceOf(WaitTimeoutException.class);
    assertThat(threadsInAStream()).isZero();
    assertThatThrownBy(
            () -> meanwhile(waiter, Thread.currentThread()::interrupt).await(a, DONE, LONG))
        .isInstanceOf(CancelledException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(threadsInAStream()).isZero();
    assertThatThrownBy(() -> meanwhile(waiter, connection::close).await(a, DONE, LONG))
        .isInstanceOf(CancelledException.class);
    assertThat(threadsInAStream()).isZero();
  }

  private static long threadsInAStream() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Stream::of)
        .filter(
            frame ->
                frame.getClassName().endsWith("ListWatch") && frame.getMethodName().equals("step"))
        .count();
  }
}
