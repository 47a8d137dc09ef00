package io.kubedyn.apply;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Origin;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.text.Printable;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** What an apply did to one object. */
public final class Change {
  private static final class Fields extends Settings<Fields> {
    @Nullable Origin origin;
    @Nullable KubeObject object;
    @Nullable KubeException failure;
    List<String> warnings = List.of();
    List<String> ownWarnings = List.of();
    List<String> repairs = List.of();
    boolean generationRose;
    boolean brandNew;
    String hook = "";
    String secretDigest = "";
    boolean validated = true;
    boolean recreated;
    boolean unverified;
    String message = "";
    List<FieldChange> fields = List.of();
    List<FieldMove> moves = List.of();
    String diff = "";
  }

  private final ObjectRef ref;
  private final Action action;
  private final Fields fields;

  private Change(ObjectRef ref, Action action, Fields fields) {
    this.ref = ref;
    this.action = action;
    this.fields = fields;
  }

  /** A change for a stub to return, whose {@link #object()} is the one given. */
  public static Change of(KubeObject object, Action action) {
    return about(object, action).withObject(object);
  }

  static Change about(KubeObject desired, Action action) {
    return of(desired.ref(), desired.origin().orElse(null), action);
  }

  static Change of(ObjectRef ref, @Nullable Origin origin, Action action) {
    return new Change(ref, action, new Fields().with(f -> f.origin = origin));
  }

  static Change skipped(KubeObject object, String why) {
    return about(object, Action.SKIPPED).withMessage(why);
  }

  /** A failed change, for a stub to return. */
  public static Change failed(KubeObject desired, KubeException failure) {
    return about(desired, Action.FAILED).withFailure(failure);
  }

  Change withFailure(KubeException failure) {
    return withMessage(String.valueOf(failure.getMessage())).with(f -> f.failure = failure);
  }

  Change withMessage(String message) {
    return with(f -> f.message = message);
  }

  Change withMoves(List<FieldMove> moves) {
    return with(f -> f.moves = List.copyOf(moves));
  }

  Change withDiff(List<FieldChange> changed, String unified) {
    return with(
        f -> {
          f.fields = List.copyOf(changed);
          f.diff = unified;
        });
  }

  Change unvalidated() {
    return with(f -> f.validated = false);
  }

  Change unverified() {
    return with(f -> f.unverified = true);
  }

  boolean isUnverified() {
    return fields.unverified;
  }

  Change asHook(String event) {
    return with(f -> f.hook = event);
  }

  /** Notes that the server said it created the object, so that it is known to be this run's. */
  Change brandNew(boolean created) {
    return with(f -> f.brandNew = created);
  }

  boolean isBrandNew() {
    return fields.brandNew;
  }

  Change withSecretDigest(String digest) {
    return with(f -> f.secretDigest = digest);
  }

  String secretDigest() {
    return fields.secretDigest;
  }

  /** Whether the object is one of the set's, and was applied. */
  boolean isOfMember() {
    return fields.hook.isEmpty() && action != Action.SKIPPED;
  }

  Change recreated() {
    return with(f -> f.recreated = true);
  }

  Change withObject(KubeObject object) {
    return with(f -> f.object = f.origin == null ? object : object.withOrigin(f.origin));
  }

  Change withWarnings(List<String> warnings) {
    return with(f -> f.warnings = List.copyOf(warnings));
  }

  /** Adds warnings of the library's, which the report repeats. */
  Change withOwnWarnings(List<String> added) {
    return withWarnings(Stream.concat(fields.warnings.stream(), added.stream()).toList())
        .with(f -> f.ownWarnings = added);
  }

  List<String> ownWarnings() {
    return fields.ownWarnings;
  }

  Change withRepairs(List<String> repairs) {
    return with(f -> f.repairs = List.copyOf(repairs));
  }

  Change withGenerationRose(boolean rose) {
    return with(f -> f.generationRose = rose);
  }

  /** The object, in the namespace where it went. */
  public ObjectRef ref() {
    return ref;
  }

  public Action action() {
    return action;
  }

  /** Whether the apply raised {@code metadata.generation}, so that a controller has work to do. */
  public boolean generationRose() {
    return fields.generationRose;
  }

  /** The event at which the object was run as a hook, such as {@code pre-install}. */
  public Optional<String> hook() {
    return Optional.of(fields.hook).filter(event -> !event.isEmpty());
  }

  /** The file and line that the object was read from. */
  public Optional<Origin> origin() {
    return Optional.ofNullable(fields.origin);
  }

  /** The object as the server has it after the apply, or would; empty if it gave none. */
  public Optional<KubeObject> object() {
    return Optional.ofNullable(fields.object);
  }

  /** Why the object failed. The exception has the same class as in a call on one object. */
  public Optional<KubeException> failure() {
    return Optional.ofNullable(fields.failure);
  }

  /** Why the object failed, was skipped, or could not be validated. */
  public Optional<String> message() {
    return fields.message.isEmpty() ? Optional.empty() : Optional.of(fields.message);
  }

  /**
   * False if a dry run could not have the server check the object, because it needs something that
   * the same apply would create.
   */
  public boolean isValidated() {
    return fields.validated;
  }

  /** Whether the object was deleted and created again, to change an immutable field. */
  public boolean wasRecreated() {
    return fields.recreated;
  }

  /** The values that changed. For a created or pruned object, only a dry run lists them. */
  public List<FieldChange> fields() {
    return fields.fields;
  }

  /** The fields whose managers changed. */
  public List<FieldMove> moves() {
    return fields.moves;
  }

  /** In a dry run, the change as a unified diff of YAML; otherwise empty. */
  public String diff() {
    return fields.diff;
  }

  /** What was done beyond a server-side apply to make the change possible, in words. */
  public List<String> repairs() {
    return fields.repairs;
  }

  /** The server's warnings about the object, and then the library's. */
  public List<String> warnings() {
    return fields.warnings;
  }

  /** As in {@code Deployment shop/web configured}, with the cause after a failure. */
  @Override
  public String toString() {
    String what =
        fields.validated
            ? action + (fields.recreated ? " anew" : "")
            : "would be " + action + ", not validated";
    if (!fields.hook.isEmpty()) {
      what =
          fields.hook
              + " hook "
              + (action != Action.CREATED ? action : fields.validated ? "succeeded" : "would run");
    }
    return Printable.of(
        ref
            + " "
            + what
            + message().map(message -> ": " + message).orElse("")
            + (fields.repairs.isEmpty() ? "" : " (" + String.join("; ", fields.repairs) + ")"));
  }

  private Change with(Consumer<Fields> change) {
    return new Change(ref, action, fields.with(change));
  }
}
