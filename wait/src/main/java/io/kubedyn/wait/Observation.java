package io.kubedyn.wait;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Origin;
import io.kubedyn.core.internal.text.Printable;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/** The latest verdict and state of one object in a wait. */
public final class Observation {
  private final ObjectRef ref;
  private final Verdict verdict;
  @Nullable private final KubeObject object;
  @Nullable private final Origin origin;
  private final List<String> explanations;

  Observation(
      ObjectRef ref,
      Verdict verdict,
      @Nullable KubeObject object,
      @Nullable Origin origin,
      List<String> explanations) {
    this.ref = ref;
    this.verdict = verdict;
    this.object = object;
    this.origin = origin;
    this.explanations = List.copyOf(explanations);
  }

  public ObjectRef ref() {
    return ref;
  }

  /** The last verdict. While the object cannot be read it is pending, and says why. */
  public Verdict verdict() {
    return verdict;
  }

  /** The state that the verdict is about; empty if the object was absent or never read. */
  public Optional<KubeObject> object() {
    return Optional.ofNullable(object);
  }

  /** The causes that {@link Explainer}s found, after a timeout or failure. */
  public List<String> explanations() {
    return explanations;
  }

  Observation explained(List<String> explanations) {
    return new Observation(ref, verdict, object, origin, explanations);
  }

  /** The object and its verdict, then a line for each explanation. */
  @Override
  public String toString() {
    return ref
        + (origin == null ? "" : " (" + origin + ")")
        + " "
        + verdict
        + explanations.stream().map(line -> "\n  " + Printable.of(line)).collect(joining());
  }
}
