package io.kubedyn.core.rest;

import com.google.gson.JsonObject;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.internal.ListerWatcher;
import io.kubedyn.core.internal.ListerWatcher.Event;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.http.EventStream;
import io.kubedyn.core.internal.http.Refusals;
import io.kubedyn.core.internal.json.Json;
import java.time.Duration;
import java.util.Optional;

/** One watch request, and the changes that it brings. */
final class WatchRequest implements ListerWatcher.Events {
  private final RequestTarget target;
  private final ApiRequest request;
  private final EventStream stream;

  /** Opens a watch that the server is to end after {@code length}. */
  WatchRequest(RequestTarget target, String resourceVersion, Duration length) {
    this.target = target;
    long seconds = Math.max(1, length.toSeconds());
    this.request =
        target
            .reading(target.collection("GET", "watch"), "PartialObjectMetadata")
            .query("watch", "true")
            .query("resourceVersion", resourceVersion)
            .query("allowWatchBookmarks", "true")
            .query("timeoutSeconds", String.valueOf(seconds))
            // A frozen server never ends the stream, and HTTP/1.1 has no pings to notice it by.
            .streaming(Duration.ofSeconds(seconds + 1 + seconds / 4));
    this.stream = target.connection.transport().send(request).stream();
  }

  @Override
  public Optional<Event> next() {
    return stream.next().map(this::parse);
  }

  @Override
  public void cancel() {
    stream.cancel();
  }

  @Override
  public void close() {
    stream.close();
  }

  private Event parse(JsonObject event) {
    if (!(event.get("object") instanceof JsonObject object)) {
      throw new KubeException("watch " + target + ": the answer is not a stream of events");
    }
    String type = Json.text(event, "type");
    if (type.equals("ERROR")) {
      throw Refusals.of(request, (int) Json.integer(object, "code").orElse(500), object);
    }
    return new Event(
        Json.text(object, "metadata", "resourceVersion"),
        type.equals("BOOKMARK") ? null : target.read(object),
        type.equals("DELETED"));
  }
}
