package io.kubedyn.internal.journal;

import com.google.gson.JsonElement;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Origin;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.internal.fields.Diff;
import io.kubedyn.internal.fields.ManagedFields;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** One line of a {@link Journal}: what happened to one object. It is immutable. */
public final class Entry {
  /** What else is known. */
  public enum Flag {
    /** The server said that it created the object, so it is known to be this run's. */
    BRAND_NEW,
    GENERATION_ROSE,
    RECREATED,
    /** A dry run could not have the server check it. */
    UNVALIDATED,
    /** It counted as ready only because nothing showed that it is not. */
    UNVERIFIED,
    /** It is a line of a rollback. */
    UNDONE,
    /** A hook to which no delete policy applies, or applies any more. */
    SETTLED
  }

  private static final class Fields extends Settings<Fields> {
    Outcome outcome;
    Set<Flag> flags = Set.of();
    @Nullable Origin origin;
    @Nullable KubeObject object;
    @Nullable KubeException failure;
    @Nullable JsonElement unappliedReplicas;
    @Nullable JsonElement formerSpec;
    String message = "";
    String hook = "";
    String secretDigest = "";
    String diff = "";
    List<String> warnings = List.of();
    List<String> repairs = List.of();
    List<Diff.Field> changes = List.of();
    List<ManagedFields.Move> moves = List.of();

    Fields(Outcome outcome) {
      this.outcome = outcome;
    }
  }

  private final ObjectRef ref;
  private final Fields fields;

  private Entry(ObjectRef ref, Fields fields) {
    this.ref = ref;
    this.fields = fields;
  }

  public static Entry of(ObjectRef ref, Outcome outcome) {
    return new Entry(ref, new Fields(outcome));
  }

  /** With the object's name and origin, and without its content. */
  public static Entry about(KubeObject object, Outcome outcome) {
    return of(object.ref(), outcome).withOrigin(object.origin());
  }

  public static Entry skipped(KubeObject object, String why) {
    return about(object, Outcome.SKIPPED).withMessage(why);
  }

  public static Entry failed(KubeObject object, KubeException failure) {
    return about(object, Outcome.FAILED).withFailure(failure);
  }

  public ObjectRef ref() {
    return ref;
  }

  public Outcome outcome() {
    return fields.outcome;
  }

  public boolean is(Flag flag) {
    return fields.flags.contains(flag);
  }

  public Optional<Origin> origin() {
    return Optional.ofNullable(fields.origin);
  }

  /** The object as the server has it after the write, or would. */
  public Optional<KubeObject> object() {
    return Optional.ofNullable(fields.object);
  }

  public Optional<KubeException> failure() {
    return Optional.ofNullable(fields.failure);
  }

  /** For people only. Empty if there is nothing to say. */
  public String message() {
    return fields.message;
  }

  /** The event at which the object was run as a hook; empty if it was not. */
  public String hook() {
    return fields.hook;
  }

  /** The number in the input, if an autoscaler has another. */
  public Optional<JsonElement> unappliedReplicas() {
    return Optional.ofNullable(fields.unappliedReplicas);
  }

  public Entry withUnappliedReplicas(JsonElement replicas) {
    return change(f -> f.unappliedReplicas = replicas);
  }

  /** The spec that the write replaced, if it began a rollout. */
  public Optional<JsonElement> formerSpec() {
    return Optional.ofNullable(fields.formerSpec);
  }

  public Entry withFormerSpec(Optional<JsonElement> spec) {
    return change(f -> f.formerSpec = spec.orElse(null));
  }

  public String secretDigest() {
    return fields.secretDigest;
  }

  public String diff() {
    return fields.diff;
  }

  public List<String> warnings() {
    return fields.warnings;
  }

  public List<String> repairs() {
    return fields.repairs;
  }

  public List<Diff.Field> changes() {
    return fields.changes;
  }

  public List<ManagedFields.Move> moves() {
    return fields.moves;
  }

  /** Whether the object is one of the bundle's own, and a write to it was due. */
  public boolean isOfMember() {
    return fields.hook.isEmpty() && (outcome().isApplied() || outcome().isFailure());
  }

  /** As in {@code pre-install hook succeeded}. */
  public String describeHook() {
    return fields.hook
        + " hook "
        + (outcome().isFailure()
            ? "failed"
            : outcome() != Outcome.CREATED
                ? outcome().name().toLowerCase(Locale.ROOT)
                : is(Flag.UNVALIDATED) ? "would run" : "succeeded");
  }

  public Entry with(Outcome outcome) {
    return change(f -> f.outcome = outcome);
  }

  public Entry with(Flag flag) {
    return with(flag, true);
  }

  /** With the flag, if the condition holds. */
  public Entry with(Flag flag, boolean condition) {
    return condition
        ? change(
            f ->
                f.flags =
                    Stream.concat(f.flags.stream(), Stream.of(flag))
                        .collect(Collectors.toUnmodifiableSet()))
        : this;
  }

  public Entry withOrigin(Optional<Origin> origin) {
    return change(f -> f.origin = origin.orElse(null));
  }

  public Entry withObject(KubeObject object) {
    return change(f -> f.object = f.origin == null ? object : object.withOrigin(f.origin));
  }

  public Entry withFailure(KubeException failure) {
    return withMessage(String.valueOf(failure.getMessage())).change(f -> f.failure = failure);
  }

  public Entry withMessage(String message) {
    return change(f -> f.message = message);
  }

  public Entry asHook(String event) {
    return change(f -> f.hook = event);
  }

  public Entry withSecretDigest(String digest) {
    return change(f -> f.secretDigest = digest);
  }

  public Entry withWarnings(List<String> warnings) {
    return change(f -> f.warnings = List.copyOf(warnings));
  }

  public Entry withRepairs(List<String> repairs) {
    return change(f -> f.repairs = List.copyOf(repairs));
  }

  public Entry withMoves(List<ManagedFields.Move> moves) {
    return change(f -> f.moves = List.copyOf(moves));
  }

  public Entry withDiff(List<Diff.Field> changes, String unified) {
    return change(
        f -> {
          f.changes = List.copyOf(changes);
          f.diff = unified;
        });
  }

  private Entry change(Consumer<Fields> change) {
    return new Entry(ref, fields.with(change));
  }
}
