package io.kubedyn.wait;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Origin;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.internal.report.RefJson;
import io.kubedyn.core.internal.secret.SecretMask;
import io.kubedyn.core.internal.text.Printable;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/** The latest verdict and state of one object in a wait. */
public final class Observation {
  /** Shorter values turn up in ordinary words. */
  private static final int SHORTEST_SEARCHED = 4;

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

  /** The object that was waited for. */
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

  /** Without the object if it holds a secret. A Secret's values may be about to be captured. */
  Observation redacted(UnaryOperator<JsonElement> strike) {
    SecretMask own = new SecretMask("REDACTED", SHORTEST_SEARCHED);
    Optional<JsonElement> tree = object().map(KubeObject::toJsonTree);
    boolean secret = ref.gvk().groupKind().equals("Secret");
    tree.filter(json -> secret).ifPresent(json -> own.add(Json.at(json, "data")));
    UnaryOperator<String> clean =
        text -> strike.apply(new JsonPrimitive(own.apply(text))).getAsString();
    return new Observation(
        ObjectRef.of(ref.gvk(), ref.namespace().map(clean).orElse(""), clean.apply(ref.name())),
        verdict.withReason(clean.apply(verdict.reason())),
        secret || !tree.map(strike).equals(tree) ? null : object,
        origin,
        explanations.stream().map(clean).toList());
  }

  JsonObject toJsonTree() {
    JsonObject json = RefJson.write(ref);
    json.addProperty(
        "verdict", verdict.isMet() ? "met" : verdict.isFailed() ? "failed" : "pending");
    json.addProperty("reason", verdict.reason());
    json.addProperty("unverified", verdict.isUnverified());
    json.add("explanations", Models.toTree(explanations));
    return json;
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
