package io.kubedyn.core.rest;

import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.Optional;

/** The objects of one list, or of one page of it. */
public final class ObjectList {
  private final List<KubeObject> items;
  private final String resourceVersion;
  private final String continueToken;

  ObjectList(List<KubeObject> items, String resourceVersion, String continueToken) {
    this.items = List.copyOf(items);
    this.resourceVersion = resourceVersion;
    this.continueToken = continueToken;
  }

  /** The objects, each with its {@code apiVersion} and {@code kind}. */
  public List<KubeObject> items() {
    return items;
  }

  /** The version of the cluster that the list shows; empty from APIs that keep none. */
  public String resourceVersion() {
    return resourceVersion;
  }

  /** The token for {@link ResourceClient#nextPage}; empty if this is the last. */
  public Optional<String> continueToken() {
    return continueToken.isEmpty() ? Optional.empty() : Optional.of(continueToken);
  }

  @Override
  public String toString() {
    return items.toString();
  }
}
