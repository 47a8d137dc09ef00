package io.kubedyn.kcp;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ObjectMatcher;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.plan.MissingValueException;
import io.kubedyn.plan.Plan;
import io.kubedyn.plan.Target;
import io.kubedyn.plan.Values;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The workspaces of a kcp server, as targets for appliers and plans.
 *
 * <pre>{@code
 * Kcp kcp = Kcp.on(kube.cluster()).withBase("root:staging");
 * kube.run(kcp.configure(Plan.of(
 *     Phase.named("workspace").in(kcp.target("root")).apply(workspaces)
 *         .awaitAfter(KcpWaits.workspaceReady("team", "teamCluster")),
 *     Phase.named("content").in(kcp.target("root:team")).apply(content))));
 * }</pre>
 *
 * <p>Every method that takes a path throws {@link InvalidInputException} if it is malformed. Keep
 * one instance for as long as you use its connection: it caches what each workspace serves, and who
 * the caller is. It is safe to share between threads.
 *
 * <p>The workspace {@code root:a:b} is the path {@code /clusters/root:a:b} on the server. That
 * replaces any {@code /clusters/…} in the server's address, and keeps what stands before it. Each
 * name in a path is 1 to 63 lower-case letters, digits or inner hyphens; anything else, {@code *}
 * and {@code ~} included, is an {@code InvalidInputException}.
 *
 * <p>With the base {@code root:staging}, {@code root} is {@code root:staging} and {@code root:team}
 * is {@code root:staging:team}, while {@code rooted:team} stays as it is. The base must exist when
 * a configured plan starts. In a dry run, or without the right to get its Workspace, {@code
 * BASE_CLUSTER} is just missing. A phase without a target goes to the cluster that the plan is run
 * on, whatever the base.
 *
 * <p><b>An APIResourceSchema is create-only.</b> If the live one differs, the error names the first
 * differing path, and advises a new revision name.
 *
 * <p>**A Workspace gets the annotation {@code experimental.tenancy.kcp.io/owner}**, unless you set
 * it:
 *
 * <table>
 * <caption>The workspace and the annotation</caption>
 * <tr><th>the Workspace</th><th>the annotation</th></tr>
 * <tr><td>is new</td><td><code>&#123;"username":…,"groups":[…]&#125;</code> of the caller</td></tr>
 * <tr><td>is live</td><td>whatever the live one has, or none if it has none; so a second apply is unchanged</td></tr>
 * </table>
 *
 * <p>The caller is learnt from one SelfSubjectReview for each {@code Kcp}, made when the first new
 * Workspace needs it, in {@code root} itself and not in the base. If the review is refused, the
 * Workspace is not created; set the annotation yourself to do without it.
 */
public final class Kcp {
  /** The name of the value that holds the base's logical cluster in a configured plan. */
  public static final String BASE_CLUSTER = "kcp.baseCluster";

  private final Cluster server;
  private final WorkspacePath base;
  private final Map<WorkspacePath, Cluster> workspaces;
  private final OwnerAnnotation owner;

  private Kcp(
      Cluster server,
      WorkspacePath base,
      Map<WorkspacePath, Cluster> workspaces,
      OwnerAnnotation owner) {
    this.server = server;
    this.base = base;
    this.workspaces = workspaces;
    this.owner = owner;
  }

  /**
   * Returns the workspaces of a kcp server. Sends no request.
   *
   * @param server a cluster whose address is that of the server, or of any workspace on it
   */
  public static Kcp on(Cluster server) {
    Connection connection = server.connection();
    Connection root = connection.at(WorkspacePath.ROOT.on(connection.server()));
    return new Kcp(
        server, WorkspacePath.ROOT, new ConcurrentHashMap<>(), new OwnerAnnotation(root));
  }

  /**
   * Returns a view in which another workspace replaces {@code root} at the start of every path.
   *
   * @param path the base, such as {@code root:staging}. It is not resolved against an earlier base,
   *     but replaces it.
   */
  @CheckReturnValue
  public Kcp withBase(String path) {
    return new Kcp(server, new WorkspacePath(path), workspaces, owner);
  }

  /**
   * Returns a workspace as a cluster, with its own discovery cache. The same path always gives the
   * same instance. Sends no request.
   *
   * @param path a workspace path, such as {@code root:a:b}
   */
  @CheckReturnValue
  public Cluster workspace(String path) {
    return at(resolve(path));
  }

  /**
   * Reads the name of a workspace's logical cluster from the Workspace object in its parent. Costs
   * one get. A path that has no colon, after the base is applied, is returned without a request.
   *
   * @param path a workspace path, such as {@code root:a:b}
   * @return the name of the logical cluster
   * @throws MissingValueException if there is no such Workspace, or it has no logical cluster yet
   * @throws KubeException if the request fails
   */
  public String logicalCluster(String path) {
    WorkspacePath resolved = resolve(path);
    WorkspacePath parent = resolved.parent().orElse(null);
    if (parent == null) {
      return resolved.text();
    }
    KubeObject workspace =
        ResourceClient.of(at(parent).connection(), Kinds.WORKSPACE)
            .get(resolved.name())
            .orElseThrow(
                () ->
                    new MissingValueException(
                        path, "there is no Workspace " + resolved.name() + " in " + parent));
    return workspace
        .string(Kinds.CLUSTER_FIELD)
        .filter(name -> !name.isEmpty())
        .orElseThrow(
            () ->
                new MissingValueException(
                    path,
                    "the workspace "
                        + resolved
                        + " has no logical cluster yet ("
                        + String.join("; ", WorkspaceCauses.outside(workspace))
                        + ")"));
  }

  /**
   * Returns a workspace of this server as the target of a phase or a wait, whichever cluster the
   * plan runs on.
   *
   * @param path a workspace path, such as {@code root:a:b}
   */
  public Target target(String path) {
    return Target.of(workspace(path));
  }

  /**
   * Like {@link #target(String)}, for a path that is known only while the plan runs.
   *
   * @param path computes the workspace path from the plan's values so far
   */
  public Target target(Function<Values, String> path) {
    requireNonNull(path, "path");
    return (cluster, values) -> workspace(path.apply(values));
  }

  /**
   * An applier for a workspace that follows kcp's rules: an APIResourceSchema is create-only, a
   * Workspace gets its owner annotation, and one that is not ready is explained.
   */
  @CheckReturnValue
  public Applier applier(String path) {
    return Applier.on(workspace(path)).preset(this::withRules);
  }

  /**
   * The plan with the rules of {@link #applier} in every phase, and the value {@link
   * #BASE_CLUSTER}.
   */
  @CheckReturnValue
  public Plan configure(Plan plan) {
    return plan.applier(applier -> applier.preset(this::withRules))
        .withValue(BASE_CLUSTER, cluster -> logicalCluster(WorkspacePath.ROOT.text()));
  }

  @Override
  public String toString() {
    return "kcp at " + at(base);
  }

  private Applier withRules(Applier applier) {
    String workspaceKind = Kinds.WORKSPACE.gvk().groupKind();
    return applier
        .createOnly(
            ObjectMatcher.kind(Kinds.SCHEMA.gvk().groupKind()),
            "publish the change under a new revision name, such as v2.widgets.example.com, and name that in the APIExport")
        .amending(owner)
        .explaining(workspaceKind, (workspace, parent) -> WorkspaceCauses.outside(workspace))
        .explaining(workspaceKind, WorkspaceCauses::inside);
  }

  private WorkspacePath resolve(String path) {
    return new WorkspacePath(path).under(base);
  }

  private Cluster at(WorkspacePath path) {
    return workspaces.computeIfAbsent(path, p -> server.at(p.on(server.connection().server())));
  }
}
