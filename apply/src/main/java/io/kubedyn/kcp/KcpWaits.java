package io.kubedyn.kcp;

import io.kubedyn.core.ObjectRef;
import io.kubedyn.plan.Wait;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Selection;
import java.util.stream.Stream;

/**
 * Waits for plans that run on kcp. Each one reads its phase's workspace, unless {@link Wait#in}
 * names another.
 *
 * <pre>{@code
 * phase.apply(workspaces).awaitAfter(KcpWaits.workspaceReady("team", "teamCluster"))
 * }</pre>
 *
 * <p>They read version {@code v1alpha1}. A workspace starts with two APIBindings, so name those
 * that you wait for.
 *
 * <p>In a configured plan, a Workspace that times out is explained by its phase, its {@code
 * status.initializers}, and the false conditions of the LogicalCluster named {@code cluster} inside
 * it. If that cannot be read, a line says why.
 */
public final class KcpWaits {
  private KcpWaits() {}

  /** Waits until the phase of the Workspace with this name is {@code Ready}. */
  public static Wait workspaceReady(String name) {
    return Wait.on(ObjectRef.of(Kinds.WORKSPACE.gvk(), name), Conditions.phase("Ready"));
  }

  /**
   * Like {@link #workspaceReady(String)}, and captures the name of the workspace's logical cluster.
   *
   * @param name the name of the Workspace object, not its path
   * @param valueName the name under which the plan stores the captured value
   */
  public static Wait workspaceReady(String name, String valueName) {
    return workspaceReady(name).capturing(valueName, Kinds.CLUSTER_FIELD);
  }

  /** Waits until the APIExport with this name has {@code IdentityValid}. */
  public static Wait exportIdentityValid(String name) {
    return Wait.on(ObjectRef.of(Kinds.EXPORT.gvk(), name), Conditions.status("IdentityValid"));
  }

  /** Waits until the APIBindings with these names exist and have {@code Ready}. */
  public static Wait bindingsReady(String name, String... more) {
    return Wait.onAll(
        Stream.concat(Stream.of(name), Stream.of(more))
            .map(each -> ObjectRef.of(Kinds.BINDING.gvk(), each))
            .toList(),
        Conditions.status("Ready"));
  }

  /**
   * Waits until every APIBinding that the workspace has now is {@code Ready}. A workspace starts
   * with two, so use {@link #bindingsReady(String, String...)} for bindings that may not exist yet.
   */
  public static Wait bindingsReady() {
    return Wait.onAll(Selection.of(Kinds.BINDING.gvk()), Conditions.status("Ready"));
  }
}
