package io.kubedyn.apply;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Origin;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Outcome;
import java.util.List;
import java.util.Optional;

/** What an apply did to one object. */
public final class Change {
  final Entry entry;

  Change(Entry entry) {
    this.entry = entry;
  }

  /** A change for a stub to return, whose {@link #object()} is the one given. */
  public static Change of(KubeObject object, Action action) {
    return new Change(Entry.about(object, outcomeOf(action)).withObject(object));
  }

  /** A failed change, for a stub to return. */
  public static Change failed(KubeObject desired, KubeException failure) {
    return new Change(Entry.failed(desired, failure));
  }

  static Outcome outcomeOf(Action action) {
    return switch (action) {
      case CREATED -> Outcome.CREATED;
      case CONFIGURED -> Outcome.CONFIGURED;
      case UNCHANGED -> Outcome.UNCHANGED;
      case FAILED -> Outcome.FAILED;
      case PRUNED -> Outcome.DELETED;
      case SKIPPED -> Outcome.SKIPPED;
    };
  }

  /** The object, in the namespace where it went. */
  public ObjectRef ref() {
    return entry.ref();
  }

  /** What was done to the object. */
  public Action action() {
    return switch (entry.outcome()) {
      case CREATED -> Action.CREATED;
      case CONFIGURED -> Action.CONFIGURED;
      case UNCHANGED -> Action.UNCHANGED;
      case FAILED, STARTED -> Action.FAILED;
      case DELETED, DELETING -> Action.PRUNED;
      case SKIPPED, ABSENT, NOT_ATTEMPTED -> Action.SKIPPED;
    };
  }

  /** Whether the apply raised {@code metadata.generation}, so that a controller has work to do. */
  public boolean generationRose() {
    return entry.is(Entry.Flag.GENERATION_ROSE);
  }

  /** The event at which the object was run as a hook, such as {@code pre-install}. */
  public Optional<String> hook() {
    return Optional.of(entry.hook()).filter(event -> !event.isEmpty());
  }

  /** The file and line that the object was read from. */
  public Optional<Origin> origin() {
    return entry.origin();
  }

  /** The object as the server has it after the apply, or would; empty if it gave none. */
  public Optional<KubeObject> object() {
    return entry.object();
  }

  /** Why the object failed. The exception has the same class as in a call on one object. */
  public Optional<KubeException> failure() {
    return entry.failure();
  }

  /** Why the object failed, was skipped, or could not be validated. */
  public Optional<String> message() {
    return Optional.of(entry.outcome() == Outcome.ABSENT ? "it was already gone" : entry.message())
        .filter(text -> !text.isEmpty());
  }

  /**
   * False if a dry run could not have the server check the object, because it needs something that
   * the same apply would create.
   */
  public boolean isValidated() {
    return !entry.is(Entry.Flag.UNVALIDATED);
  }

  /** Whether the object was deleted and created again, to change an immutable field. */
  public boolean wasRecreated() {
    return entry.is(Entry.Flag.RECREATED);
  }

  /** The values that changed. For a created or pruned object, only a dry run lists them. */
  public List<FieldChange> fields() {
    return entry.changes().stream().map(FieldChange::new).toList();
  }

  /** The fields whose managers changed. */
  public List<FieldMove> moves() {
    return entry.moves().stream().map(FieldMove::new).toList();
  }

  /** In a dry run, the change as a unified diff of YAML; otherwise empty. */
  public String diff() {
    return entry.diff();
  }

  /** What was done beyond a server-side apply to make the change possible, in words. */
  public List<String> repairs() {
    return entry.repairs();
  }

  /** The server's warnings about the object, and then the library's. */
  public List<String> warnings() {
    return entry.warnings();
  }

  /** As in {@code Deployment shop/web configured}, with the cause after a failure. */
  @Override
  public String toString() {
    String what =
        !entry.hook().isEmpty() && action() != Action.SKIPPED
            ? entry.describeHook()
            : isValidated()
                ? verb() + (wasRecreated() ? " anew" : "")
                : "would be " + action() + ", not validated";
    return Printable.of(
        ref()
            + " "
            + what
            + message().map(message -> ": " + message).orElse("")
            + (repairs().isEmpty() ? "" : " (" + String.join("; ", repairs()) + ")"));
  }

  /** The action in a word. A rollback has words of its own. */
  String verb() {
    return !entry.is(Entry.Flag.UNDONE) || !entry.hook().isEmpty()
        ? action().toString()
        : switch (action()) {
          case CREATED, CONFIGURED -> "restored";
          case PRUNED -> "deleted";
          default -> action().toString();
        };
  }
}
