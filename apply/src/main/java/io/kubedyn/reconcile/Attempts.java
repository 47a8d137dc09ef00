package io.kubedyn.reconcile;

import io.kubedyn.core.CancelledException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.reconcile.ComponentResult.Outcome;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Resolves a component's kind, places it, works on it, and turns what is thrown into its result.
 * For one pass.
 */
final class Attempts {
  private final ReconcileSettings settings;
  private final PassReads reads;
  private final Owner owner;
  private volatile boolean lacksAKind;

  Attempts(ReconcileSettings settings, PassReads reads, Owner owner) {
    this.settings = settings;
    this.reads = reads;
    this.owner = owner;
  }

  /** Whether the kind of a wanted component was not served. */
  boolean lacksAKind() {
    return lacksAKind;
  }

  ComponentResult attempt(
      KubeObject object,
      boolean wanted,
      boolean required,
      BiFunction<KubeObject, ResourceType, ComponentResult> work) {
    KubeObject placed = object;
    try {
      // That its version is not served does not make an object gone.
      ResourceType type =
          reads
              .type(object.gvk())
              .or(() -> wanted ? Optional.empty() : inAnyVersion(object.gvk()))
              .orElseThrow(() -> new KindNotServedException(object.gvk() + " is not served"));
      placed = placed(object, type, owner);
      return work.apply(
          type.gvk().equals(object.gvk())
              ? placed
              : placed.with("apiVersion", type.gvk().apiVersion()),
          type);
    } catch (KindNotServedException e) {
      return notServed(placed, wanted, required);
    } catch (Throwable thrown) {
      return failed(placed, thrown);
    }
  }

  static ComponentResult failed(KubeObject object, Throwable thrown) {
    RuntimeException e = Failures.unchecked(object.toString(), thrown);
    if (e instanceof CancelledException) {
      throw e;
    }
    return new ComponentResult(
        object,
        Outcome.FAILED,
        false,
        e instanceof KubeException ? String.valueOf(e.getMessage()) : e.toString(),
        null,
        e);
  }

  /** Asks the server, for a component whose absence a deletion may rest on. */
  Optional<KubeObject> liveStateOf(KubeObject component) {
    return reads
        .type(component.gvk())
        .or(() -> inAnyVersion(component.gvk()))
        .flatMap(
            type -> {
              KubeObject placed = placed(component, type, owner);
              return ResourceClient.of(settings.cluster.connection(), type)
                  .beside(placed.ref())
                  .get(placed.name());
            });
  }

  /** A finalizer must not go on the word of old discovery. */
  private Optional<ResourceType> inAnyVersion(GroupVersionKind gvk) {
    if (owner.object.isBeingDeleted()) {
      settings.cluster.distrustDiscovery();
    }
    return settings.cluster.typeInAnyVersion(gvk);
  }

  private ComponentResult notServed(KubeObject object, boolean wanted, boolean required) {
    String reason = "its kind, " + object.gvk() + ", is not served";
    String group = object.gvk().group();
    // No CRD can define a kind in the first two, and one in the last is a built-in kind's group,
    // misspelt.
    boolean builtIn =
        BuiltInKinds.isGroup(group)
            || !group.contains(".")
            || (group.endsWith(".k8s.io") && BuiltInKinds.groupOf(object.kind()).isPresent());
    if (wanted && builtIn) {
      KubeException failure =
          new KindNotServedException(reason + "; fix its spelling or its version");
      return new ComponentResult(
          object, Outcome.FAILED, false, String.valueOf(failure.getMessage()), null, failure);
    }
    if (wanted) {
      lacksAKind = true;
    }
    if (wanted
        && settings.cluster.mapper().types().types().stream()
            .anyMatch(type -> type.gvk().group().equals(group))) {
      return blocked(
          object, reason + ", though its API group is; check its spelling and its version");
    }
    return required
        ? blocked(object, reason)
        : new ComponentResult(object, Outcome.SKIPPED, true, reason, null, null);
  }

  static KubeObject placed(KubeObject object, ResourceType type, Owner owner) {
    return type.isNamespaced()
        ? object.withNamespace(object.namespace().orElse(owner.namespace()))
        : object.without("metadata.namespace");
  }

  static ComponentResult blocked(KubeObject object, String reason) {
    return new ComponentResult(object, Outcome.BLOCKED, false, reason, null, null);
  }
}
