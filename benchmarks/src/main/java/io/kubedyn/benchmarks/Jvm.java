package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.benchmarks.clients.Worker;
import io.kubedyn.testkit.RequestLog;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A {@link Worker} process for one of the Java contenders. All get the same flags. */
final class Jvm implements AutoCloseable {
  /** What a worker says of a job. */
  record Answer(Duration taken, Instant ended) {}

  private final Lab lab;
  private final Contender contender;
  private final Child child;

  Jvm(Lab lab, Contender contender, List<String> flags) throws IOException {
    Path target = Path.of(System.getProperty("kubedyn.target", "target"));
    String jars = Files.readString(target.resolve(contender.classPathFile()));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home", ""), "bin", "java").toString());
    command.add("-Duser.home=" + lab.folder);
    command.addAll(flags);
    command.addAll(
        List.of(
            "-cp",
            target.resolve("classes") + File.pathSeparator + jars,
            Worker.class.getName(),
            contender.name()));
    this.lab = lab;
    this.contender = contender;
    this.child = new Child(command, lab.folder);
  }

  /** Times a whole process, from its start to its exit. */
  static Sample cold(Lab lab, Contender contender, List<String> flags, Job job, long objects)
      throws IOException, InterruptedException {
    RequestLog log = lab.plane.requests();
    long start = System.nanoTime();
    try (Jvm jvm = new Jvm(lab, contender, flags)) {
      jvm.begin(job);
      jvm.answer(objects);
      jvm.child.finish();
      return Sample.of(Duration.ofNanos(System.nanoTime() - start), log, jvm.peakMegabytes());
    }
  }

  /** Times one job, by the worker's clock. */
  Sample warm(Job job, long objects) throws IOException {
    return warm(lab, job, objects);
  }

  /** The same, on another control plane. */
  Sample warm(Lab other, Job job, long objects) throws IOException {
    RequestLog log = other.plane.requests();
    begin(job);
    return Sample.of(answer(objects).taken(), log, peakMegabytes());
  }

  void begin(Job job) throws IOException {
    child.tell(job.toLine());
  }

  /** Waits for the job to end, and refuses a time for work that was not all done. */
  Answer answer(long objects) throws IOException {
    long[] figures =
        Stream.of(child.nextLine().split(" ", -1)).mapToLong(Long::parseLong).toArray();
    if (figures[0] != objects) {
      throw new IOException(
          contender.label + " dealt with " + figures[0] + " objects of " + objects);
    }
    return new Answer(
        Duration.ofNanos(figures[1]), Instant.EPOCH.plus(figures[2], ChronoUnit.MICROS));
  }

  long peakMegabytes() {
    return child.peakMegabytes();
  }

  @Override
  public void close() {
    child.close();
  }
}
