package io.kubedyn.reconcile;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import io.kubedyn.core.Internal;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.internal.report.RefJson;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/** What one reconcile pass did, and when to run the next. */
public final class ReconcileResult {
  final KubeObject owner;
  private final List<ComponentResult> components;
  @Nullable private final Duration requeueAfter;
  private final boolean finalizing;

  ReconcileResult(
      KubeObject owner,
      List<ComponentResult> components,
      @Nullable Duration requeueAfter,
      boolean finalizing) {
    this.finalizing = finalizing;
    this.owner = owner;
    this.components = List.copyOf(components);
    this.requeueAfter = requeueAfter;
  }

  /** A result for a stub to return. */
  public static ReconcileResult of(
      KubeObject owner, List<ComponentResult> components, Optional<Duration> requeueAfter) {
    return new ReconcileResult(owner, components, requeueAfter.orElse(null), false);
  }

  /**
   * One result for each component: in the order in which the components were given, and then those
   * that are no longer declared.
   */
  public List<ComponentResult> components() {
    return components;
  }

  /**
   * The result for one component.
   *
   * @throws IllegalArgumentException if it was not in the pass
   */
  public ComponentResult component(Component component) {
    ObjectRef ref = component.ref();
    return components.stream()
        .filter(
            result ->
                result.ref().gvk().equals(ref.gvk()) && result.ref().name().equals(ref.name()))
        .filter(
            result ->
                result.ref().namespace().isEmpty()
                    || ref.namespace()
                        .or(owner::namespace)
                        .map(result.ref().namespace().get()::equals)
                        .orElse(true))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(component + " was not in this pass"));
  }

  /**
   * Whether every component is ready. Always false for a terminating owner whose finalizer the
   * reconciler manages.
   */
  public boolean isReady() {
    return !finalizing && components.stream().allMatch(ComponentResult::isReady);
  }

  /** The delay until the next pass; empty if none is needed until something changes. */
  public Optional<Duration> requeueAfter() {
    return Optional.ofNullable(requeueAfter);
  }

  /**
   * Whether the owner's status would learn from it no more than that work goes on.
   *
   * @hidden
   */
  @Internal
  public boolean isOnlyProgress() {
    return OwnerStatus.isOnlyProgress(this);
  }

  /**
   * As one line of JSON: {@code owner}, {@code ready}, any {@code requeueAfterMillis}, and {@code
   * components}, each with its {@code outcome}, {@code ready} and {@code reason}. It holds no
   * object's content.
   */
  public String toJson() {
    JsonObject json = new JsonObject();
    json.add("owner", RefJson.write(owner.ref()));
    json.addProperty("ready", isReady());
    requeueAfter().ifPresent(delay -> json.addProperty("requeueAfterMillis", delay.toMillis()));
    json.add(
        "components", Models.toTree(components.stream().map(ComponentResult::toJsonTree).toList()));
    return Json.write(json);
  }

  @Override
  public String toString() {
    return components.stream().map(ComponentResult::toString).collect(joining("\n"));
  }
}
