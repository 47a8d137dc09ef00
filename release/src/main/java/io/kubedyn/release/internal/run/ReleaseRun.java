package io.kubedyn.release.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.Action;
import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.ApplyReport;
import io.kubedyn.apply.Drift;
import io.kubedyn.apply.ObjectMatcher;
import io.kubedyn.apply.ReleaseApplier;
import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.run.RunSettings;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.order.Annotations;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Stage;
import io.kubedyn.internal.request.NamedReads;
import io.kubedyn.release.internal.record.Content;
import io.kubedyn.release.internal.record.History;
import io.kubedyn.release.internal.record.RecordStore;
import io.kubedyn.release.internal.record.ReleaseName;
import io.kubedyn.release.internal.record.ReleaseRecord;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The calls that change a release. Each waits for its turn, has the engine do the work, and records
 * the outcome.
 */
public final class ReleaseRun {
  /** What a deploy applies. */
  public record Rendered(Content content, List<KubeObject> objects, List<KubeObject> crds) {}

  private final Cluster cluster;
  private final ReleaseName release;
  private final ReleaseApplier appliers;
  private final RunSettings settings;
  private final Duration abandonedAfter;

  public ReleaseRun(ReleaseName release, ReleaseApplier appliers, Duration abandonedAfter) {
    this.release = release;
    this.appliers = appliers;
    this.settings = appliers.settings();
    this.cluster = settings.cluster();
    this.abandonedAfter = abandonedAfter;
  }

  public ApplyReport deploy(Function<History, Rendered> render) {
    Function<History, Rendered> inTime =
        history ->
            cluster
                .connection()
                .operations()
                .within(Deadline.after(settings.timeout()), () -> render.apply(history));
    return inTurn(
        (history, lock) -> {
          Rendered rendered = inTime.apply(history);
          var unused =
              history.next(
                  rendered.content(), "pending-upgrade", ""); // Refuses one that is too large.
          Set<ObjectRef> named = history.named();
          if (rendered.crds().isEmpty()) {
            return deploy(history, named, lock, rendered);
          }
          Applier forCrds =
              appliers.forCrds().createIfAbsent(ObjectMatcher.where(heldByOthers(rendered.crds())));
          ApplyReport ofCrds = forCrds.dryRun().apply(rendered.crds());
          if (ofCrds.changed() > 0 && !settings.dryRun()) {
            ofCrds = forCrds.apply(rendered.crds());
            // The chart may ask whether their kinds are served.
            rendered = inTime.apply(history);
          }
          try {
            return ReleaseApplier.joined(ofCrds, deploy(history, named, lock, rendered));
          } catch (ApplyException e) {
            throw new ApplyException(ReleaseApplier.joined(ofCrds, e.report()), causeOf(e));
          }
        });
  }

  /**
   * Whether a chart is to see an upgrade. As in Helm, it also does if a failed install has left
   * workloads, which may have set up their data with what the chart generates only in an install.
   */
  public boolean rendersAsUpgrade(History history) {
    if (!history.isInstalling()) {
      return true;
    }
    if (history
        .latest()
        .filter(latest -> !latest.status().equals(ReleaseRecord.UNINSTALLED))
        .isEmpty()) {
      return false;
    }
    Set<ObjectRef> workloads =
        history.named().stream().filter(ref -> Stage.of(ref.gvk()).mayRunPods()).collect(toSet());
    return !readOnly(history, workloads, newLock()).apply(true).members().isEmpty();
  }

  public ApplyReport rollback(Function<History, ReleaseRecord> target) {
    return inTurn((history, lock) -> rollback(history, lock, target.apply(history), false));
  }

  public ApplyReport test() {
    return inTurn(
        (history, lock) ->
            appliers
                .forTest()
                .apply(history.requireLatest().content().hooks(events -> events.contains("test"))));
  }

  public DeleteReport uninstall() {
    return inTurn(
        (history, lock) -> {
          ReleaseRecord latest = history.requireLatest();

          List<KubeObject> objects =
              Stream.concat(
                      latest.content().members().stream(),
                      latest
                          .content()
                          .hooks(
                              events ->
                                  events.isEmpty()
                                      || events.stream()
                                          .anyMatch(event -> event.endsWith("-delete")))
                          .stream())
                  .toList();
          Applier applier = appliers.forUninstall(readOnly(history, history.named(), lock));
          if (!settings.dryRun()) {
            lock.beginUninstall(latest);
          }
          try {
            DeleteReport report = applier.delete(objects);
            if (!settings.dryRun()) {
              cluster
                  .connection()
                  .operations()
                  .runWithin(
                      Deadline.after(settings.timeout()),
                      () ->
                          cluster
                              .connection()
                              .operations()
                              .runThroughOutages(() -> lock.deleteAll(history)));
            }
            return report;
          } catch (KubeException e) {
            lock.fail(new History(release, List.of()), e);
            throw e;
          }
        });
  }

  /** How the live objects differ from a revision's members. */
  public List<Drift> drift(History history, List<KubeObject> members) {
    return appliers.forDrift(readOnly(history, Set.of(), newLock())).drift(members);
  }

  private ApplyReport deploy(
      History history, Set<ObjectRef> named, RevisionLock lock, Rendered rendered) {
    if (changesNothing(history, named, lock, rendered)) {
      // This only waits. It does not even move fields from Helm 3's entry to ours.
      return appliers
          .forDeploy(readOnly(history, named, lock), false)
          .withoutHooks()
          .createIfAbsent(ObjectMatcher.any())
          .apply(
              rendered.objects().stream().filter(object -> !Annotations.isHook(object)).toList());
    }
    Optional<ReleaseRecord> good = history.lastGood();
    Applier applier =
        appliers.forDeploy(
            recording(
                history,
                named,
                lock,
                isInstall -> {
                  ReleaseRecord pending =
                      history.next(
                          rendered.content(),
                          isInstall ? "pending-install" : "pending-upgrade",
                          isInstall ? "Initial install underway" : "Preparing upgrade");
                  return isInstall && settings.rollsBack() ? pending.undoneOnFailure() : pending;
                }),
            good.isEmpty());
    try {
      return recorded(history, lock, () -> applier.apply(rendered.objects()));
    } catch (ApplyException e) {
      throw lock.hasBegun() && settings.rollsBack() && good.isPresent()
          ? afterRollback(e, history, good.get())
          : e;
    }
  }

  private boolean changesNothing(
      History history, Set<ObjectRef> named, RevisionLock lock, Rendered rendered) {
    if (history
        .latest()
        .filter(
            latest ->
                latest.status().equals(ReleaseRecord.DEPLOYED)
                    && latest.content().isSameAs(rendered.content()))
        .isEmpty()) {
      return false;
    }
    try {
      return appliers
          .forPreview(readOnly(history, named, lock))
          .apply(rendered.objects())
          .changes()
          .stream()
          .allMatch(
              change ->
                  change.action() != Action.CREATED
                      && change.action() != Action.PRUNED
                      && change.fields().isEmpty());
    } catch (ApplyException e) {
      return false; // The deploy will say what is wrong.
    }
  }

  /** The failure, with the report of its rollback. */
  private ApplyException afterRollback(ApplyException failure, History before, ReleaseRecord good) {
    boolean wasInterrupted =
        settings.undo() == RunSettings.Undo.ON_FAILURE_OR_INTERRUPT && Thread.interrupted();
    if (Thread.currentThread().isInterrupted() || cluster.connection().operations().isClosed()) {
      return failure;
    }
    ApplyReport report;
    try {
      report =
          inTurn(
              (history, lock) -> {
                if (history.requireLatest().revision() != before.requireLatest().revision() + 1) {
                  throw ConflictException.refused(
                      "another run has changed " + release + " since the failure");
                }
                return rollback(history, lock, good, true);
              });
    } catch (ApplyException e) {
      report = e.report();
    } catch (KubeException e) {
      report = new ApplyException(ApplyReport.of(List.of()), e).report();
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return new ApplyException(
        ReleaseApplier.withRollback(failure.report(), report), causeOf(failure));
  }

  private ApplyReport rollback(
      History history, RevisionLock lock, ReleaseRecord target, boolean afterFailure) {
    Content content = target.content();
    ReleaseRecord pending =
        history.next(content, "pending-rollback", "Rollback to " + target.revision());
    Applier applier =
        appliers
            .forRollback(
                recording(history, history.named(), lock, isInstall -> pending), afterFailure)
            .createIfAbsent(ObjectMatcher.where(cannotGoBack(content.members())))
            // A claim cannot shrink.

            .leaveToOthers(
                ObjectMatcher.where(
                    object -> object.gvk().groupKind().equals("PersistentVolumeClaim")),
                "spec.resources.requests.storage");
    List<KubeObject> objects =
        Stream.concat(
                content.members().stream(),
                content
                    .hooks(events -> events.stream().anyMatch(event -> event.endsWith("-rollback")))
                    .stream())
            .toList();
    return recorded(history, lock, () -> applier.apply(objects));
  }

  /**
   * Tells the CRDs that are members of another release or of a set. Like Helm, a chart's {@code
   * crds} folder leaves those alone.
   */
  private Predicate<KubeObject> heldByOthers(List<KubeObject> crds) {
    Inventory own = readOnly(new History(release, List.of()), Set.of(), newLock()).apply(true);
    Set<String> held =
        NamedReads.read(
                ResourceClient.of(cluster.connection(), Bundle.CRDS).metadataOnly(),
                crds.stream().map(KubeObject::name).collect(toSet()))
            .stream()
            .filter(
                live ->
                    live.labels().containsKey(SetMarks.PART_OF)
                        || (live.get(SetMarks.HELM_RELEASE).isPresent() && !own.hasMember(live)))
            .map(KubeObject::name)
            .collect(toSet());
    return crd -> held.contains(crd.name());
  }

  /** Tells the CRDs whose older version is refused, since stored objects need the newer one. */
  private Predicate<KubeObject> cannotGoBack(List<KubeObject> members) {
    Set<String> refused =
        members.stream()
            .filter(ReleaseRun::isCrd)
            .filter(
                crd -> {
                  try {
                    var unused =
                        appliers
                            .forPreview(
                                readOnly(new History(release, List.of()), Set.of(), newLock()))
                            .apply(crd);
                    return false;
                  } catch (ApplyException e) {
                    return true;
                  }
                })
            .map(KubeObject::name)
            .collect(toSet());
    return object -> isCrd(object) && refused.contains(object.name());
  }

  private static boolean isCrd(KubeObject object) {
    return object.gvk().groupKind().equals(Bundle.CRD);
  }

  private ApplyReport recorded(History history, RevisionLock lock, Supplier<ApplyReport> apply) {
    ApplyReport report = ApplyReport.of(List.of());
    try {
      report = apply.get();
      if (!settings.dryRun()) {
        lock.succeed(history);
      }
      return report;
    } catch (KubeException e) {
      if (lock.hasBegun()) {
        lock.fail(history, e instanceof ApplyException failed ? causeOf(failed) : e);
      }
      throw e instanceof ApplyException ? e : new ApplyException(report, e);
    }
  }

  /**
   * Runs work once no other run holds the release, and again if one comes between before anything
   * is changed.
   */
  private <T> T inTurn(BiFunction<History, RevisionLock, T> work) {
    Deadline deadline = Deadline.after(settings.timeout());
    while (true) {
      RevisionLock lock = newLock();
      try (lock) {
        return work.apply(
            settings.dryRun()
                ? RecordStore.history(cluster.connection(), release)
                : cluster
                    .connection()
                    .operations()
                    .within(deadline, () -> lock.awaitTurn(abandonedAfter, settings.waiting())),
            lock);
      } catch (KubeException e) {
        if (!lock.wasOvertaken() || deadline.hasPassed()) {
          throw e;
        }
      }
    }
  }

  private RevisionLock newLock() {
    return new RevisionLock(cluster.connection(), release, appliers.lease());
  }

  private Function<Boolean, Inventory> readOnly(
      History history, Set<ObjectRef> named, RevisionLock lock) {
    return dryRun -> new ReleaseInventory(cluster, history, named, lock, isInstall -> {});
  }

  private Function<Boolean, Inventory> recording(
      History history,
      Set<ObjectRef> named,
      RevisionLock lock,
      Function<Boolean, ReleaseRecord> pending) {
    return dryRun ->
        new ReleaseInventory(
            cluster,
            history,
            named,
            lock,
            isInstall -> {
              if (!dryRun) {
                lock.begin(history, pending.apply(isInstall));
              }
            });
  }

  private static KubeException causeOf(ApplyException failure) {
    return (KubeException) requireNonNull(failure.getCause());
  }
}
