package io.kubedyn.reconcile.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ModelMapper;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.watch.Versions;

/** An object as text, which takes a sixth of the memory. */
public final class Packed {
  final ObjectRef ref;
  final String version;
  private final byte[] json;
  private final ModelMapper mapper;

  public Packed(KubeObject object) {
    this.mapper = object.mapper();
    this.ref = object.ref();
    this.version = object.resourceVersion().orElse("");
    this.json = object.toJson().getBytes(UTF_8);
  }

  /** False where that cannot be told. */
  public boolean isAsNewAs(KubeObject other) {
    return other
        .resourceVersion()
        .filter(its -> version.equals(its) || Versions.isNewer(version, its))
        .isPresent();
  }

  public KubeObject unpack() {
    return KubeObject.owning(Json.parse(json).getAsJsonObject()).mappedBy(mapper);
  }
}
