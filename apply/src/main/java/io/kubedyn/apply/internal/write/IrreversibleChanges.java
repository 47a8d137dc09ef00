package io.kubedyn.apply.internal.write;

import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.fields.ScaleDown;
import java.util.Optional;

/** The changes to a StatefulSet that no kind of rollback takes back. */
public final class IrreversibleChanges {
  private IrreversibleChanges() {}

  /**
   * The former object, with the live claim sizes, and with the live pods if their claims would go.
   */
  public static KubeObject keptIn(
      KubeObject former, Optional<KubeObject> live, boolean allowDataLoss) {
    KubeObject grown = ClaimGrowth.withoutShrinking(former, live);
    return allowDataLoss ? grown : ScaleDown.withoutDeletingClaims(grown, live);
  }
}
