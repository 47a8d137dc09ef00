package io.kubedyn.testkit;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/**
 * Follows the objects of one resource, and has each one handled after it has changed: never twice
 * at once, and again until that succeeds.
 */
final class Controller {
  /** What is done about the objects. */
  interface Handler {
    /** Returns whether it is done until the object changes. */
    boolean handle(JsonObject object);

    default void forget(String uid) {}
  }

  private static final Duration RETRY = Duration.ofMillis(250);

  private final Api api;
  private final Workers workers;
  private final String path;
  private final Handler handler;
  private final Map<String, JsonObject> byUid = new ConcurrentHashMap<>();

  /** For each object that is queued or being handled, how often it has been asked for since. */
  private final Map<String, Integer> requests = new ConcurrentHashMap<>();

  /** The path lists the objects, and ends in {@code ?} or {@code &}. */
  Controller(Api api, Workers workers, String path, Handler handler) {
    this.api = api;
    this.workers = workers;
    this.path = path;
    this.handler = handler;
  }

  void start() {
    workers.blocking.execute(this::follow);
  }

  Collection<JsonObject> objects() {
    return byUid.values();
  }

  void enqueue(String uid) {
    if (requests.merge(uid, 1, Integer::sum) == 1) {
      workers.after(Duration.ZERO, () -> handle(uid));
    }
  }

  private void handle(String uid) {
    int seen = requireNonNull(requests.get(uid));
    boolean done = false;
    try {
      JsonObject object = byUid.get(uid);
      if (object == null) {
        handler.forget(uid);
      }
      done = object == null || handler.handle(object);
    } finally {
      if (!requests.remove(uid, seen)) {
        workers.after(Duration.ZERO, () -> handle(uid));
      } else if (!done) {
        workers.after(RETRY, () -> enqueue(uid));
      }
    }
  }

  private void follow() {
    try {
      while (!workers.isStopped()) {
        Api.Answer answer = api.get(path);
        if (answer.succeeded()) {
          watchAfter(answer.json());
        }
        Thread.sleep(RETRY.toMillis());
      }
    } catch (InterruptedException stopped) {
      // Only the end of the control plane interrupts this thread.
    }
  }

  private void watchAfter(JsonObject list) {
    Set<String> gone = new HashSet<>(byUid.keySet());
    Trees.objects(list, "items").forEach(object -> gone.remove(store(object)));
    gone.forEach(this::remove);
    AtomicReference<String> version =
        new AtomicReference<>(Trees.text(list, "metadata", "resourceVersion"));
    Predicate<JsonObject> onEvent =
        event -> {
          JsonObject object = Trees.object(event, "object");
          switch (Trees.text(event, "type")) {
            case "ERROR" -> {
              return false;
            }
            case "DELETED" -> remove(Trees.text(object, "metadata", "uid"));
            default -> store(object);
          }
          version.set(Trees.text(object, "metadata", "resourceVersion"));
          return true;
        };
    // Shorter than the client's read timeout.
    boolean open = true;
    while (open && !workers.isStopped()) {
      open =
          api.watch(path + "watch=1&timeoutSeconds=25&resourceVersion=" + version.get(), onEvent);
    }
  }

  private String store(JsonObject object) {
    String uid = Trees.text(object, "metadata", "uid");
    byUid.put(uid, object);
    enqueue(uid);
    return uid;
  }

  private void remove(String uid) {
    byUid.remove(uid);
    enqueue(uid);
  }
}
