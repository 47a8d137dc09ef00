package io.kubedyn.wait;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import java.util.List;
import java.util.Map;

/** The verdict and state of each object at the end of a wait. */
public final class WaitReport {
  private final List<Observation> observations;

  WaitReport(List<Observation> observations) {
    this.observations = List.copyOf(observations);
  }

  /** A report for a stub to return, of these objects with their last verdicts. */
  public static WaitReport of(Map<KubeObject, Verdict> verdicts) {
    return new WaitReport(
        verdicts.entrySet().stream()
            .map(e -> new Observation(e.getKey().ref(), e.getValue(), e.getKey(), null, List.of()))
            .toList());
  }

  /** One for each object, in the order given or found. */
  public List<Observation> observations() {
    return observations;
  }

  /** The objects that met their condition, as they were at that moment. */
  public List<KubeObject> objects() {
    return observations.stream()
        .filter(o -> o.verdict().isMet())
        .flatMap(o -> o.object().stream())
        .toList();
  }

  /** The objects that count as ready only because nothing reports a problem. */
  public List<ObjectRef> unverified() {
    return observations.stream()
        .filter(o -> o.verdict().isUnverified())
        .map(Observation::ref)
        .toList();
  }

  /**
   * As one line of JSON: {@code observations}, each with its {@code verdict} (met, pending or
   * failed), {@code reason}, {@code unverified} and {@code explanations}. It holds no object's
   * content.
   */
  public String toJson() {
    return Json.write(
        Models.toTree(
            Map.of("observations", observations.stream().map(Observation::toJsonTree).toList())));
  }

  @Override
  public String toString() {
    return observations.stream().map(Observation::toString).collect(joining("\n"));
  }
}
