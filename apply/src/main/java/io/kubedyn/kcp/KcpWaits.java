package io.kubedyn.kcp;

import io.kubedyn.core.ObjectRef;
import io.kubedyn.plan.Wait;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Selection;

/**
 * What a plan waits for on kcp. Each looks into its phase's workspace, unless {@link Wait#in} names
 * another.
 *
 * <pre>{@code
 * phase.apply(workspaces).awaitAfter(KcpWaits.workspaceReady("team", "teamCluster"))
 * }</pre>
 */
public final class KcpWaits {
  private KcpWaits() {}

  /** Until the phase of the Workspace with this name is {@code Ready}. */
  public static Wait workspaceReady(String name) {
    return Wait.on(ObjectRef.of(Kinds.WORKSPACE.gvk(), name), Conditions.phase("Ready"));
  }

  /** As {@link #workspaceReady(String)}, and captures its logical cluster as a value. */
  public static Wait workspaceReady(String name, String valueName) {
    return workspaceReady(name).capturing(valueName, Kinds.CLUSTER_FIELD);
  }

  /** Until the APIExport with this name has {@code IdentityValid}. */
  public static Wait exportIdentityValid(String name) {
    return Wait.on(ObjectRef.of(Kinds.EXPORT.gvk(), name), Conditions.status("IdentityValid"));
  }

  /** Until the workspace has an APIBinding, and every one has {@code Ready}. */
  public static Wait bindingsReady() {
    return Wait.onAll(Selection.of(Kinds.BINDING.gvk()), Conditions.status("Ready"));
  }
}
