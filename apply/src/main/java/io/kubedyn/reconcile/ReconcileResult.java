package io.kubedyn.reconcile;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.KubeObject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/** What one pass did, and whether to come back. */
public final class ReconcileResult {
  final KubeObject owner;
  private final List<ComponentResult> components;
  @Nullable private final Duration requeueAfter;

  ReconcileResult(
      KubeObject owner, List<ComponentResult> components, @Nullable Duration requeueAfter) {
    this.owner = owner;
    this.components = List.copyOf(components);
    this.requeueAfter = requeueAfter;
  }

  /** A result for a stub to return. */
  public static ReconcileResult of(
      KubeObject owner, List<ComponentResult> components, Optional<Duration> requeueAfter) {
    return new ReconcileResult(owner, components, requeueAfter.orElse(null));
  }

  /** In the order in which the components were given. */
  public List<ComponentResult> components() {
    return components;
  }

  /** Whether every component is ready. */
  public boolean isReady() {
    return components.stream().allMatch(ComponentResult::isReady);
  }

  /** When to make the next pass; empty if only a change calls for one. */
  public Optional<Duration> requeueAfter() {
    return Optional.ofNullable(requeueAfter);
  }

  @Override
  public String toString() {
    return components.stream().map(ComponentResult::toString).collect(joining("\n"));
  }
}
