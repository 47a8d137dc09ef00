package io.kubedyn.internal.fields;

import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import java.util.List;
import java.util.Optional;

/**
 * A StatefulSet with {@code whenScaled: Delete} deletes the claims of the pods that it loses. So
 * fewer replicas, or another first ordinal, can destroy data. Does no I/O.
 */
public final class ScaleDown {
  private static final String REPLICAS = "spec.replicas";
  private static final String START = "spec.ordinals.start";
  private static final String POLICY = "spec.persistentVolumeClaimRetentionPolicy.whenScaled";

  private ScaleDown() {}

  public static boolean isDestructiveFor(KubeObject object) {
    return object.gvk().groupKind().equals("StatefulSet.apps")
        && object.string(POLICY).equals(Optional.of("Delete"));
  }

  /**
   * Whether the live object would lose claims if it became the other, which has 1 replica unless it
   * says.
   */
  private static boolean deletesClaims(KubeObject live, KubeObject next) {
    return isDestructiveFor(next)
        && !Json.isEmpty(live.get("spec.volumeClaimTemplates").orElse(null))
        && replicas(live) > 0
        && (start(next) > start(live)
            || start(next) + replicas(next) < start(live) + replicas(live));
  }

  /** The live values of what the object leaves to other managers count as its own. */
  public static void refuseIfClaimsWouldGo(KubeObject live, KubeObject sent, LocalApply apply) {
    KubeObject next = sent;
    for (FieldPath field :
        List.of(FieldPath.parse(REPLICAS), FieldPath.parse(START), FieldPath.parse(POLICY))) {
      if (sent.get(field).isEmpty()
          && live.get(field).isPresent()
          && apply.dropped().stream().noneMatch(dropped -> field.startsWith(dropped.path()))) {
        next = next.with(field, live.get(field).get());
      }
    }
    refuseIfClaimsWouldGo(live, next);
  }

  /** For a write of the whole object. */
  public static void refuseIfClaimsWouldGo(KubeObject live, KubeObject next) {
    if (deletesClaims(live, next)) {
      throw new InvalidInputException(
          next
              + ": losing some of its "
              + replicas(live)
              + " pods would delete claims, since whenScaled is Delete; keep its replicas and ordinals, or use allowDataLoss()");
    }
  }

  /** For a rollback, which should restore all else and must not fail over this. */
  public static KubeObject withoutDeletingClaims(KubeObject desired, Optional<KubeObject> live) {
    return live.filter(found -> deletesClaims(found, desired))
        .map(found -> desired.with(REPLICAS, replicas(found)))
        .map(kept -> start(kept) == start(live.get()) ? kept : kept.with(START, start(live.get())))
        .orElse(desired);
  }

  /** What the report says if the replicas are left as they are. */
  public static Optional<String> note(KubeObject restored, KubeObject asked) {
    return deletesClaims(restored, asked)
        ? Optional.of(
            "it keeps "
                + replicas(restored)
                + " replicas, since claims would be deleted; allowDataLoss() permits that")
        : Optional.empty();
  }

  private static long replicas(KubeObject set) {
    return set.integer(REPLICAS).orElse(1);
  }

  private static long start(KubeObject set) {
    return set.integer(START).orElse(0);
  }
}
