package io.kubedyn.release;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.apply.ReleaseApplier;
import io.kubedyn.apply.internal.run.WaitRules;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.Handle;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.release.internal.record.Content;
import io.kubedyn.release.internal.record.History;
import io.kubedyn.release.internal.record.RecordStore;
import io.kubedyn.release.internal.record.ReleaseName;
import io.kubedyn.release.internal.record.ReleaseRecord;
import io.kubedyn.release.internal.render.Renderer;
import io.kubedyn.release.internal.run.ReleaseRun;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * One release. Only {@link #deploy(Chart)} needs Helm; all else needs only the cluster.
 *
 * <p>A call that changes the release waits for any other run of kubedyn's, and is refused while
 * Helm holds the release. After a crash, call it again. Every call but {@code deploy} throws {@link
 * NotFoundException} if the release does not exist. Each throws {@link InvalidInputException},
 * before it writes, if a record is corrupt.
 */
public final class Release implements Handle {
  private static final Duration DEFAULT_WAIT = Duration.ofMinutes(5);

  private final ReleaseSettings settings;
  private final ReleaseName name;

  Release(ReleaseSettings settings, ReleaseName name) {
    this.settings = settings;
    this.name = name;
  }

  /**
   * Changes the applier's settings, such as {@code dryRun}, {@code awaitReady} or {@code
   * rollbackOnFailure}. Each call uses those that it can, but an uninstall refuses a review or a
   * limit on pruning. The field manager, the default namespace and a prune set cannot be set.
   *
   * @param change returns the changed applier
   */
  @CheckReturnValue
  public Release applier(UnaryOperator<Applier> change) {
    return with(s -> s.applierSettings = Settings.plus(s.applierSettings, change));
  }

  /**
   * Does not wait for the members to be ready. By default a deploy or rollback waits for five
   * minutes.
   */
  @CheckReturnValue
  public Release withoutWaiting() {
    return with(s -> s.waits = false);
  }

  /**
   * Sets when a run of Helm counts as dead; after an hour by default. Helm gives no sign of life,
   * so choose more than its longest timeout, or zero if you know that it is dead.
   */
  @CheckReturnValue
  public Release abandonedAfter(Duration time) {
    return with(s -> s.abandonedAfter = Durations.notNegative("time", time));
  }

  /**
   * Installs or upgrades a chart, which Helm renders against the same cluster. Its {@code crds} are
   * applied first, and are never deleted. A deploy that changes nothing adds no revision and runs
   * no hook.
   *
   * <p>If the chart is given any value, the release's earlier values are dropped, as in {@code helm
   * upgrade}. What the chart then no longer renders is deleted.
   *
   * @throws ConfigException if Helm cannot be run
   * @throws InvalidInputException if the chart cannot be rendered, or its record would not fit in a
   *     Secret
   * @throws ApplyException with the report, if the deploy fails
   */
  public ApplyReport deploy(Chart chart) {
    ReleaseRun run = run();
    return run.deploy(
        history -> {
          Renderer.Result result =
              Renderer.render(
                  settings.cluster.connection(),
                  settings.helm,
                  chart.source,
                  history,
                  run.rendersAsUpgrade(history));
          return new ReleaseRun.Rendered(
              result.content(), result.content().objects(), result.crds());
        });
  }

  /**
   * As {@link #deploy(Chart)}, for plain manifests.
   *
   * @throws InvalidInputException if there are none
   */
  public ApplyReport deploy(Collection<KubeObject> manifests) {
    List<KubeObject> objects = settings.cluster.mapped(manifests);
    if (objects.isEmpty()) {
      throw new InvalidInputException("refusing to deploy no objects as " + name);
    }
    Content content = Content.of(name, objects);
    return run().deploy(history -> new ReleaseRun.Rendered(content, objects, List.of()));
  }

  /** The kept revisions, the oldest first: the last ten, and the last good one. */
  public List<Revision> history() {
    return known().records().stream().map(Revision::new).toList();
  }

  /**
   * The latest revision, with each member's readiness and drift. It costs what {@link
   * Applier#drift} costs, and a get for each member.
   */
  public ReleaseStatus status() {
    History history = known();
    ReleaseRecord latest = history.requireLatest();
    ReleaseApplier appliers = appliers();
    WaitRules waits = appliers.settings().waits();
    Condition ready = waits.waiter().get().supplied(Conditions.ready(waits.readiness()));
    Cluster cluster = settings.cluster;
    return new ReleaseStatus(
        new Revision(latest),
        cluster
            .connection()
            .operations()
            .map(
                new ReleaseRun(name, appliers, settings.abandonedAfter)
                    .drift(history, latest.content().members()),
                drift ->
                    new ReleaseStatus.Member(
                        drift,
                        ready.evaluate(
                            cluster
                                .typeInAnyVersion(drift.ref().gvk())
                                .flatMap(
                                    type ->
                                        ResourceClient.of(cluster.connection(), type)
                                            .beside(drift.ref())
                                            .get(drift.ref().name()))))));
  }

  /**
   * Goes back to the last good revision before the latest, as a new revision. It runs that
   * revision's rollback hooks. A good revision is one that was deployed with success, so a second
   * rollback undoes the first.
   *
   * @throws InvalidInputException if there is no such revision
   * @throws ApplyException with the report, if the rollback fails. Call it again to go on.
   */
  public ApplyReport rollback() {
    return run().rollback(History::rollbackTarget);
  }

  /** As {@link #rollback()}, to any kept revision. */
  public ApplyReport rollback(int revision) {
    return run().rollback(history -> history.require(revision));
  }

  /**
   * Runs the latest revision's test hooks, one at a time.
   *
   * @throws ApplyException with the report and the end of the hook's log, if one fails
   */
  public ApplyReport test() {
    return run().test();
  }

  /**
   * Deletes the members and then the records, and runs the latest revision's delete hooks. Claims,
   * CRDs and objects with a keep mark stay, and are reported as skipped.
   *
   * @throws DeleteException with the report, if the uninstall fails. Call it again to go on.
   */
  public DeleteReport uninstall() {
    return run().uninstall();
  }

  @Override
  public String toString() {
    return name.toString();
  }

  private History known() {
    History history = RecordStore.history(settings.cluster.connection(), name);
    var unused = history.requireLatest();
    return history;
  }

  private ReleaseRun run() {
    return new ReleaseRun(name, appliers(), settings.abandonedAfter);
  }

  private ReleaseApplier appliers() {
    Applier applier =
        settings.waits
            ? Applier.on(settings.cluster).awaitReady(DEFAULT_WAIT)
            : Applier.on(settings.cluster);
    for (UnaryOperator<Applier> change : settings.applierSettings) {
      applier = change.apply(applier);
    }
    return new ReleaseApplier(applier, name.namespace());
  }

  private Release with(Consumer<ReleaseSettings> change) {
    return new Release(settings.with(change), name);
  }
}
