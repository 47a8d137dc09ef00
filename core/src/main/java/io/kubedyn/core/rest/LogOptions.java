package io.kubedyn.core.rest;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Which part of a pod's log to read. Each method returns new options.
 *
 * <pre>{@code
 * LogOptions.defaults().container("web").previous().tailLines(50)
 * }</pre>
 */
public final class LogOptions {
  private final Map<String, String> query;

  private final boolean follows;
  final boolean acrossRestarts;

  private LogOptions(Map<String, String> query, boolean follows, boolean acrossRestarts) {
    this.follows = follows;
    this.acrossRestarts = acrossRestarts;
    this.query = query;
  }

  /** The whole log of the pod's only container. */
  public static LogOptions defaults() {
    return new LogOptions(Map.of(), false, false);
  }

  /** The log of this container, which a pod with several needs. */
  @CheckReturnValue
  public LogOptions container(String name) {
    return with("container", Names.checkPathSegment("container", name));
  }

  /** The log of the container's run before its last restart. */
  @CheckReturnValue
  public LogOptions previous() {
    return with("previous", "true");
  }

  /**
   * Waits for the container to start, and gives each line as it is logged, until the container
   * ends. For {@code logLines} only.
   */
  public LogOptions follow() {
    return new LogOptions(query, true, acrossRestarts);
  }

  /**
   * Follows a container through its restarts, until its pod ends.
   *
   * @hidden
   */
  @Internal
  public LogOptions acrossRestarts() {
    return new LogOptions(query, follows, true);
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public boolean follows() {
    return follows;
  }

  /** Only this many lines from the end. */
  @CheckReturnValue
  public LogOptions tailLines(int lines) {
    if (lines < 0) {
      throw new IllegalArgumentException("lines must not be negative, but is " + lines);
    }
    return with("tailLines", String.valueOf(lines));
  }

  /** Only what was logged within this time, rounded up to seconds. */
  @CheckReturnValue
  public LogOptions since(Duration age) {
    return with(
        "sinceSeconds",
        String.valueOf(Durations.positive("age", age).plusNanos(999_999_999).toSeconds()));
  }

  /**
   * The container that was named, or else the one that kubectl would choose.
   *
   * @hidden
   */
  @Internal
  public String containerIn(KubeObject pod) {
    String named = query.get("container");
    List<String> all =
        Stream.of("containers", "initContainers", "ephemeralContainers")
            .flatMap(list -> Json.objects(pod.get("spec." + list).orElse(null)).stream())
            .map(container -> Json.text(container, "name"))
            .toList();
    if (named != null && !all.contains(named)) {
      throw new InvalidInputException(pod + " has no container " + named + "; it has " + all);
    }
    return named != null
        ? named
        : Optional.ofNullable(pod.annotations().get("kubectl.kubernetes.io/default-container"))
            .filter(all::contains)
            .orElse(all.get(0));
  }

  String get(String parameter) {
    return query.getOrDefault(parameter, "");
  }

  ApiRequest addTo(ApiRequest request) {
    query.forEach(request::query);
    return request;
  }

  private LogOptions with(String name, String value) {
    Map<String, String> next = new TreeMap<>(query);
    next.put(name, value);
    return new LogOptions(next, follows, acrossRestarts);
  }
}
