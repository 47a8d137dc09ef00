package io.kubedyn.core.rest;

import com.google.gson.JsonObject;
import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Backoff;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.http.EventStream;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.Endings;
import io.kubedyn.core.internal.text.Printable;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * Reads a container's log, as it is now or until it ends. After a dropped connection it asks for
 * the log from the last line's second on, and passes over the lines that it has seen. For one
 * thread, apart from {@link #close}.
 */
final class LogFollower implements Iterator<String>, AutoCloseable {
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(5);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  private final ResourceClient pods;
  private final Operations operations;
  private final String name;
  private final LogOptions options;
  private final Deque<String> lines = new ArrayDeque<>();
  private Backoff backoff = new Backoff(LONGEST_PAUSE);
  @Nullable private volatile EventStream stream;
  private volatile boolean ended;
  @Nullable private Deadline outage;

  /** The pod's UID and the container's restarts, once its log has been opened. */
  private String run = "";

  /**
   * Whether the container had ended when the stream was opened, so that the stream's end is the
   * log's.
   */
  private boolean isLastRead;

  private boolean mayRestart;
  private boolean wasOpened;
  private Instant lastTime = Instant.MIN;
  private int linesAtLastTime;

  /**
   * How many lines of the last time are still to be passed over; negative once the stream has
   * caught up.
   */
  private int repeated = -1;

  LogFollower(ResourceClient pods, String name, LogOptions options) {
    this.pods = pods;
    this.operations = pods.target().connection.operations();
    this.name = name;
    this.options = options;
  }

  @Override
  public boolean hasNext() {
    while (lines.isEmpty() && !ended) {
      try {
        read();
      } catch (UnavailableException e) {
        dropStream();
        outage = outage == null ? Deadline.after(LONGEST_OUTAGE) : outage;
        if (!ended && (run.isEmpty() || outage.hasPassed())) {
          throw e;
        }
        pause();
      } catch (NotFoundException e) {
        close();
        // A pod that is deleted while it is followed has no more to say.
        if (!wasOpened || outage != null) {
          throw e;
        }
      } catch (RuntimeException e) {
        close();
        throw e;
      }
    }
    return !lines.isEmpty();
  }

  @Override
  public String next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return lines.remove();
  }

  @Override
  public void close() {
    ended = true;
    dropStream();
  }

  private void read() {
    EventStream open = stream;
    if (open == null) {
      open();
      return;
    }
    // On another thread, because an interrupt does not unblock a socket.
    List<String> arrived =
        operations.await(
            "follow the log of " + name, operations.start(open::nextLines), operations.deadline());
    outage = null;
    wasOpened = true;
    arrived.stream().filter(line -> line.endsWith("\n") || isLastRead).forEach(this::add);
    if (arrived.isEmpty()) {
      dropStream();
      ended = isLastRead && !mayRestart;
      // Whichever run comes next is read from the last line on.
      run = isLastRead ? run.split(" ", -1)[0] : run;
      if (!ended) {
        pause();
      }
    }
  }

  private void open() {
    KubeObject pod =
        pods.get(name)
            .filter(found -> run.isEmpty() || run.startsWith(found.uid().orElse("")))
            .orElse(null);
    if (pod == null) {
      ended = true;
      if (run.isEmpty() || outage != null) {
        throw notFound(
            run.isEmpty()
                ? "not found"
                : "the pod was deleted during an outage, so lines may be missing");
      }
      return;
    }
    String container = options.containerIn(pod);
    JsonObject status =
        Stream.of("containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses")
            .flatMap(list -> Json.objects(pod.get("status." + list).orElse(null)).stream())
            .filter(one -> Json.text(one, "name").equals(container))
            .findFirst()
            .orElseGet(JsonObject::new);
    boolean runs = Json.at(status, "state", "running") != null;
    boolean isOver = Endings.isEndedPod(pod);
    if (options.follows()
        && !runs
        && Json.at(status, "state", "terminated") == null
        && Json.at(status, "lastState", "terminated") == null) {
      ended = isOver;
      pause();
      return;
    }
    String now = pod.uid().orElse("") + " " + Json.text(status, "restartCount");
    boolean wasRestarted = run.contains(" ") && !run.equals(now);
    ApiRequest request = pods.subresource("log").target().object("GET", "follow", name, null);
    if (linesAtLastTime == 0) {
      options.addTo(request);
    } else {
      request.query("sinceTime", lastTime.truncatedTo(ChronoUnit.SECONDS).toString());
    }
    boolean previous = wasRestarted || !options.get("previous").isEmpty();
    isLastRead = !options.follows() || !runs || previous;
    mayRestart =
        options.follows()
            && options.acrossRestarts
            && options.get("previous").isEmpty()
            && !pod.string("spec.restartPolicy").equals(Optional.of("Never"))
            && (wasRestarted || !isOver);
    run = run.contains(" ") ? run : now;
    repeated = linesAtLastTime;
    try {
      stream =
          pods
              .target()
              .connection
              .transport()
              .send(
                  request
                      .query("container", container)
                      .query("timestamps", "true")
                      .query("previous", previous ? "true" : "")
                      .query("follow", isLastRead ? "" : "true")
                      .header("Accept", "application/json, */*")
                      .streaming(LONGEST_OUTAGE))
              .stream();
    } catch (StatusException e) {
      if (e.status().code() != 400 || !options.follows() || previous) {
        throw e;
      }
      if (runs || wasOpened) {
        // The kubelet drops a deleted pod's containers before the pod itself goes.
        throw isDeleted(pod) ? notFound("the pod was deleted, and its log with it") : e;
      }
      // A container that was stopped before it could start counts as terminated, and has no log.
      ended = isOver;
      pause();
    }
  }

  private boolean isDeleted(KubeObject pod) {
    return pods.get(name)
        .filter(live -> live.uid().equals(pod.uid()) && !live.isBeingDeleted())
        .isEmpty();
  }

  private NotFoundException notFound(String cause) {
    String message = "follow the log of " + name + " among " + pods + ": " + cause;
    return new NotFoundException(message, new ApiStatus(404, "NotFound", message, List.of()));
  }

  private void add(String stamped) {
    String line = stamped.replaceFirst("\r?\n$", "");
    int blank = line.indexOf(' ');
    Instant time;
    try {
      time = OffsetDateTime.parse(line.substring(0, Math.max(0, blank))).toInstant();
    } catch (DateTimeParseException e) {
      // The kubelet writes its own errors into the log's stream.
      throw new KubeException("follow the log of " + name + ": " + Printable.line(line), e);
    }
    if (repeated >= 0 && (time.isBefore(lastTime) || (time.equals(lastTime) && repeated-- > 0))) {
      return;
    }
    repeated = -1;
    if (!time.isBefore(lastTime)) {
      linesAtLastTime = time.equals(lastTime) ? linesAtLastTime + 1 : 1;
      lastTime = time;
    }
    backoff = new Backoff(LONGEST_PAUSE);
    lines.add(line.substring(blank + 1));
  }

  private void pause() {
    if (operations.deadline().hasPassed()) {
      throw new DeadlineException(
          "follow the log of " + name + ": it did not end within " + operations.deadline());
    }
    operations.pause("follow the log of " + name, backoff.next());
  }

  private void dropStream() {
    EventStream open = stream;
    stream = null;
    if (open != null) {
      open.abandon();
    }
  }
}
