package io.kubedyn.core.rest;

import io.kubedyn.core.KubeObject;
import java.util.List;

/** The server's answer to a patch. */
public final class PatchResult {
  private final KubeObject object;
  private final boolean created;
  private final List<String> warnings;

  PatchResult(KubeObject object, boolean created, List<String> warnings) {
    this.object = object;
    this.created = created;
    this.warnings = warnings;
  }

  /** The object as stored, or as a dry run would have stored it. */
  public KubeObject object() {
    return object;
  }

  /** Whether this request created the object, which only an apply can. */
  public boolean wasCreated() {
    return created;
  }

  /** The server's warnings, such as that an API is deprecated. */
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public String toString() {
    return object + (created ? " created" : " patched");
  }
}
