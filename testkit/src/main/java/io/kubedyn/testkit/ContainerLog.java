package io.kubedyn.testkit;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The output of one run of a container. It takes many threads. */
final class ContainerLog {
  record Line(Instant time, String text) {}

  private final List<Line> lines = new ArrayList<>();
  private boolean ended;

  synchronized void add(String text) {
    if (!ended) {
      (text.isEmpty() ? Stream.of("") : text.lines())
          .forEach(line -> lines.add(new Line(Instant.now(), line)));
      notifyAll();
    }
  }

  synchronized void end() {
    ended = true;
    notifyAll();
  }

  synchronized List<Line> lines() {
    return List.copyOf(lines);
  }

  /** Waits for the lines after the first few. Empty if there will be none. */
  synchronized List<Line> awaitAfter(int count) throws InterruptedException {
    while (lines.size() <= count && !ended) {
      wait();
    }
    return List.copyOf(lines.subList(count, lines.size()));
  }
}
