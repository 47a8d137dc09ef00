package io.kubedyn.apply;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import io.kubedyn.apply.internal.run.DriftCheck;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.internal.report.RefJson;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.internal.fields.Diff;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * How one live object differs from its manifest. In each {@link FieldChange}, {@code before} is the
 * live value and {@code after} the manifest's.
 */
public final class Drift {
  private final ObjectRef ref;
  private final boolean absent;
  private final List<FieldChange> fields;
  @Nullable private final KubeException failure;

  Drift(DriftCheck.Finding finding) {
    this.ref = finding.ref();
    this.absent = finding.absent();
    this.fields = finding.fields().stream().map(FieldChange::new).toList();
    this.failure = finding.failure().orElse(null);
  }

  /** A result for a stub to return, in which every difference between the two objects counts. */
  public static Drift of(KubeObject manifest, Optional<KubeObject> live) {
    List<Diff.Field> fields =
        live.map(found -> new Diff(manifest.ref(), found, manifest).fields()).orElse(List.of());
    return new Drift(
        new DriftCheck.Finding(manifest.ref(), live.isEmpty(), fields, Optional.empty()));
  }

  /** The object that was compared. */
  public ObjectRef ref() {
    return ref;
  }

  /** Whether the object exists, could be checked, and has no difference. */
  public boolean isInSync() {
    return !absent && fields.isEmpty() && failure == null;
  }

  /** Whether the object is known not to exist. */
  public boolean isAbsent() {
    return absent;
  }

  /**
   * The fields of the manifest that the live object lacks. The server does not record who removed
   * them.
   */
  public List<FieldChange> missing() {
    return fields.stream().filter(field -> field.before().isEmpty()).toList();
  }

  /** The fields that have another value than in the manifest. */
  public List<FieldChange> changed() {
    return fields.stream()
        .filter(field -> field.before().isPresent() && field.after().isPresent())
        .toList();
  }

  /**
   * The live fields that are not in the manifest, except defaults and what Kubernetes' own
   * controllers wrote.
   */
  public List<FieldChange> added() {
    return fields.stream().filter(field -> field.after().isEmpty()).toList();
  }

  /** Why the object could not be read, or why the server would refuse to correct it. */
  public Optional<KubeException> failure() {
    return Optional.ofNullable(failure);
  }

  /**
   * As one line of JSON: the object's name, {@code inSync}, {@code absent}, {@code fields} and any
   * {@code failure}.
   */
  public String toJson() {
    JsonObject json = RefJson.write(ref);
    json.addProperty("inSync", isInSync());
    json.addProperty("absent", absent);
    json.add("fields", Models.toTree(fields.stream().map(ReportJson::write).toList()));
    failure().ifPresent(cause -> json.addProperty("failure", cause.getMessage()));
    return Json.write(json);
  }

  /** A line for the object, and one for each field. */
  @Override
  public String toString() {
    String state =
        isInSync() ? "in sync" : absent ? "absent" : fields.isEmpty() ? "not checked" : "drifted";
    return Stream.of(
            Stream.of(ref + " " + state),
            missing().stream().map(field -> "  missing " + field),
            changed().stream().map(field -> "  changed " + field),
            added().stream().map(field -> "  added " + field),
            failure().stream().map(e -> "  " + e.getMessage()))
        .flatMap(lines -> lines)
        .map(Printable::of)
        .collect(joining("\n"));
  }
}
