package io.kubedyn.apply.internal.write;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import java.util.Optional;

/**
 * A StatefulSet with {@code whenScaled: Delete} deletes the claims of the pods that it loses. So a
 * lower number of replicas can destroy data. Does no I/O.
 */
public final class ScaleDown {
  private static final String REPLICAS = "spec.replicas";

  private ScaleDown() {}

  /**
   * Whether the live object would lose claims if it became the other, which has 1 replica unless it
   * says.
   */
  private static boolean deletesClaims(KubeObject live, KubeObject next) {
    return live.gvk().groupKind().equals("StatefulSet.apps")
        && next.string("spec.persistentVolumeClaimRetentionPolicy.whenScaled")
            .equals(Optional.of("Delete"))
        && !Json.isEmpty(live.get("spec.volumeClaimTemplates").orElse(null))
        && replicas(next) < replicas(live);
  }

  static void refuseIfClaimsWouldGo(KubeObject live, KubeObject next) {
    if (deletesClaims(live, next)) {
      throw new InvalidInputException(
          "%s: scaling it from %d to %d would delete claims, since whenScaled is Delete; keep the number, or use allowDataLoss()"
              .formatted(next, replicas(live), replicas(next)));
    }
  }

  /** For a rollback, which should restore all else and must not fail over this. */
  public static KubeObject withoutDeletingClaims(KubeObject desired, Optional<KubeObject> live) {
    return live.filter(found -> deletesClaims(found, desired))
        .map(found -> desired.with(REPLICAS, replicas(found)))
        .orElse(desired);
  }

  /** What the report says if the replicas are left as they are. */
  public static Optional<String> note(KubeObject restored, KubeObject asked) {
    return deletesClaims(restored, asked)
        ? Optional.of(
            "it keeps " + replicas(restored) + " replicas, since fewer would delete claims")
        : Optional.empty();
  }

  private static long replicas(KubeObject set) {
    return set.integer(REPLICAS).orElse(1);
  }
}
