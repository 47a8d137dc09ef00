package io.kubedyn.apply;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Origin;
import io.kubedyn.core.internal.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/** What an apply did to one object. */
public final class Change {
  private static final class Fields extends Settings<Fields> {
    @Nullable Origin origin;
    @Nullable KubeObject object;
    @Nullable KubeException failure;
    List<String> warnings = List.of();
    boolean generationRose;
  }

  private final ObjectRef ref;
  private final Action action;
  private final Fields fields;

  private Change(ObjectRef ref, Action action, Fields fields) {
    this.ref = ref;
    this.action = action;
    this.fields = fields;
  }

  static Change of(KubeObject desired, Action action) {
    return new Change(
        desired.ref(), action, new Fields().with(f -> f.origin = desired.origin().orElse(null)));
  }

  static Change failed(KubeObject desired, KubeException failure) {
    return of(desired, Action.FAILED).with(f -> f.failure = failure);
  }

  Change withObject(KubeObject object) {
    return with(f -> f.object = f.origin == null ? object : object.withOrigin(f.origin));
  }

  Change withWarnings(List<String> warnings) {
    return with(f -> f.warnings = List.copyOf(warnings));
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

  /** The file and line that the object was read from. */
  public Optional<Origin> origin() {
    return Optional.ofNullable(fields.origin);
  }

  /** The object as the server has it after the apply; empty if that failed. */
  public Optional<KubeObject> object() {
    return Optional.ofNullable(fields.object);
  }

  /** Why the object failed. Its class tells what to do, as for a call on one object. */
  public Optional<KubeException> failure() {
    return Optional.ofNullable(fields.failure);
  }

  /** The server's warnings about the object. */
  public List<String> warnings() {
    return fields.warnings;
  }

  /** As in {@code Deployment shop/web configured}, with the cause after a failure. */
  @Override
  public String toString() {
    return ref + " " + action + failure().map(failure -> ": " + failure.getMessage()).orElse("");
  }

  private Change with(Consumer<Fields> change) {
    return new Change(ref, action, fields.with(change));
  }
}
