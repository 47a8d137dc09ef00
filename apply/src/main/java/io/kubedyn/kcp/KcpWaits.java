package io.kubedyn.kcp;

import io.kubedyn.core.ObjectRef;
import io.kubedyn.plan.Wait;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Selection;
import java.util.stream.Stream;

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

  /** Until the APIBindings with these names exist and have {@code Ready}. */
  public static Wait bindingsReady(String name, String... more) {
    return Wait.onAll(
        Stream.concat(Stream.of(name), Stream.of(more))
            .map(each -> ObjectRef.of(Kinds.BINDING.gvk(), each))
            .toList(),
        Conditions.status("Ready"));
  }

  /**
   * Until every APIBinding that the workspace has now is {@code Ready}. A workspace starts with
   * two, so name those that are still to come.
   */
  public static Wait bindingsReady() {
    return Wait.onAll(Selection.of(Kinds.BINDING.gvk()), Conditions.status("Ready"));
  }
}
