package io.kubedyn.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubedyn.core.ConflictException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.edit.Edits;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Records what a pass did as Events on its owner. A repeat raises the count of the Event that is
 * there.
 */
final class EventRecorder {
  private static final ResourceType EVENTS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "Event"), "events");
  private static final Duration BUDGET = Duration.ofSeconds(5);
  private static final int LONGEST_MESSAGE = 1024;

  private final ReconcileSettings settings;
  private final KubeObject owner;

  EventRecorder(ReconcileSettings settings, KubeObject owner) {
    this.settings = settings;
    this.owner = owner;
  }

  /** Never fails. It has time of its own, so that a pass that timed out can still say so. */
  void record(List<ComponentResult> results) {
    List<KubeObject> events = results.stream().flatMap(result -> eventOf(result).stream()).toList();
    Operations operations = settings.cluster.connection().operations();
    var unused =
        operations.detached(Deadline.after(BUDGET), () -> operations.map(events, this::send));
  }

  private Optional<KubeObject> eventOf(ComponentResult result) {
    return switch (result.outcome()) {
      case CREATED -> Optional.of(event("Normal", "Created", "Created " + result.ref()));
      case UPDATED -> Optional.of(event("Normal", "Updated", "Updated " + result.ref()));
      case DELETED -> Optional.of(event("Normal", "Deleted", "Deleted " + result.ref()));
      case REFUSED ->
          Optional.of(event("Warning", "Refused", result.ref() + ": " + result.reason()));
      case FAILED -> Optional.of(event("Warning", "Failed", result.ref() + ": " + result.reason()));
      // The owner's status, which names what is skipped, is about to go.
      case SKIPPED ->
          result
              .object()
              .filter(kept -> owner.isBeingDeleted() && OwnerMarks.unmarked(kept).equals(kept))
              .map(kept -> event("Normal", "Kept", result.ref() + ": " + result.reason()));
      case UNCHANGED, BLOCKED -> Optional.empty();
    };
  }

  /** Named for what it says, so that any process finds it again without remembering anything. */
  private KubeObject event(String type, String reason, String text) {
    String message = text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) : text;
    String uid = owner.uid().orElseThrow();
    // Ports, addresses and times in an error differ from one repeat to the next.
    String gist =
        type.equals("Normal")
            ? message
            : message.substring(0, message.indexOf(": ") + 1)
                + message.replaceAll("(?<![\\[\\d])\\d+", "");
    String name =
        owner.kind().toLowerCase(Locale.ROOT)
            + "."
            + UUID.nameUUIDFromBytes((uid + reason + gist).getBytes(UTF_8));
    return KubeObject.of("v1", "Event", name)
        .with(
            "involvedObject",
            Map.of(
                "apiVersion",
                owner.apiVersion(),
                "kind",
                owner.kind(),
                "namespace",
                owner.namespace().orElse(""),
                "name",
                owner.name(),
                "uid",
                uid))
        .with("type", type)
        .with("reason", reason)
        .with("message", message)
        .with("source.component", settings.fieldManager);
  }

  private boolean send(KubeObject event) {
    Connection connection = settings.cluster.connection().withMaxRetries(1);
    ResourceClient client =
        ResourceClient.of(connection, EVENTS).inNamespace(owner.namespace().orElse("default"));
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    try {
      try {
        client.create(
            event.with("count", 1).with("firstTimestamp", now).with("lastTimestamp", now));
      } catch (ConflictException repeat) {
        Edits.untilWritten(
            connection,
            client,
            event.name(),
            earlier ->
                earlier
                    .with("count", earlier.integer("count").orElse(1) + 1)
                    .with("lastTimestamp", now)
                    .with("message", event.string("message").orElse("")));
      }
      return true;
    } catch (KubeException e) {
      Callbacks.log().warn("Could not record an Event on {}: {}", owner, e.getMessage());
      return false;
    }
  }
}
