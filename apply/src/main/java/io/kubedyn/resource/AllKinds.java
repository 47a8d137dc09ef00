package io.kubedyn.resource;

import static java.util.stream.Collectors.toSet;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.Handle;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.internal.Durations;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.Propagation;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.internal.guard.DeletePolicy;
import io.kubedyn.delete.internal.guard.Deleter;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Protection;
import io.kubedyn.delete.internal.run.DeleteRun;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.sweep.Gap;
import io.kubedyn.sweep.SweepResult;
import io.kubedyn.sweep.Watch;
import io.kubedyn.sweep.internal.list.AllKindsList;
import io.kubedyn.sweep.internal.scope.Scope;
import io.kubedyn.sweep.internal.scope.TypeInNamespace;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Lists, watches and deletes across every kind, in the connection's default namespace unless told
 * otherwise. Each configuration method returns a new handle and sends no request; this one is not
 * changed.
 *
 * <pre>{@code
 * SweepResult left = kube.allKinds().inNamespace("shop").selecting("app=shop").list();
 * }</pre>
 */
public final class AllKinds implements Handle {
  private static final Duration DELETE_TIMEOUT = Duration.ofMinutes(10);

  private static final class Fields extends Settings<Fields> {
    Scope scope;
    DeleteOptions options = DeleteOptions.of(Propagation.FOREGROUND);
    boolean dryRun;
    boolean allowDataLoss;
    boolean byCollection;
    List<KindName> protectedKinds = List.of();

    Fields(Scope scope) {
      this.scope = scope;
    }
  }

  private final Fields fields;

  private AllKinds(Fields fields) {
    this.fields = fields;
  }

  /**
   * Every kind on a target.
   *
   * @hidden
   */
  @Internal
  public static AllKinds on(Cluster cluster) {
    return new AllKinds(new Fields(new Scope(cluster)));
  }

  /** Selects only these namespaces. This excludes every cluster-scoped object. */
  @CheckReturnValue
  public AllKinds inNamespace(String namespace, String... more) {
    return scoped(scope -> scope.in(Stream.concat(Stream.of(namespace), Stream.of(more)).toList()));
  }

  /** Selects all namespaces, and the cluster-scoped objects too. */
  @CheckReturnValue
  public AllKinds inAllNamespaces() {
    return scoped(scope -> scope.in(List.of()));
  }

  /**
   * Selects by labels, in addition to any earlier selector.
   *
   * @param selector a label selector, such as {@code app=shop,tier!=db}
   */
  @CheckReturnValue
  public AllKinds selecting(String selector) {
    return selecting(Selector.parse(selector));
  }

  /** As {@link #selecting(String)}. */
  @CheckReturnValue
  public AllKinds selecting(Selector selector) {
    return scoped(scope -> scope.selecting(selector));
  }

  /**
   * Selects only these types. An unknown name makes the list, watch or delete fail.
   *
   * @param type a name as for kubectl, such as {@code deploy} or {@code deployments.apps}
   * @param more further names
   */
  @CheckReturnValue
  public AllKinds including(String type, String... more) {
    return scoped(
        scope -> scope.including(Stream.concat(Stream.of(type), Stream.of(more)).toList()));
  }

  /**
   * Excludes these types. An unknown name makes the list, watch or delete fail, so that a typo
   * cannot cause an unwanted delete.
   *
   * @param type a name as for kubectl, such as {@code secrets}
   * @param more further names
   */
  @CheckReturnValue
  public AllKinds excluding(String type, String... more) {
    return scoped(
        scope -> scope.excluding(Stream.concat(Stream.of(type), Stream.of(more)).toList()));
  }

  /**
   * Selects only the types that pass a test.
   *
   * @param test gets each served type, including types that are installed later
   */
  @CheckReturnValue
  public AllKinds where(Predicate<ResourceType> test) {
    return scoped(scope -> scope.where(test));
  }

  /** Reads only the metadata of objects, which is much cheaper. */
  @CheckReturnValue
  public AllKinds metadataOnly() {
    return scoped(Scope::metadataOnly);
  }

  /** Makes a delete only report what it would delete, including dependents. */
  @CheckReturnValue
  public AllKinds dryRun() {
    return with(f -> f.dryRun = true);
  }

  /**
   * Protects a kind in the same way as PersistentVolumeClaims: without {@link #allowDataLoss()},
   * neither its objects nor their owners are deleted.
   *
   * @param groupKind as in {@code Cluster.postgresql.cnpg.io}
   */
  @CheckReturnValue
  public AllKinds protect(String groupKind) {
    return with(f -> f.protectedKinds = Settings.plus(f.protectedKinds, KindName.of(groupKind)));
  }

  /**
   * Allows deleting Namespaces, CRDs, PersistentVolumeClaims, PersistentVolumes and the other
   * protected kinds. Otherwise they are skipped and reported. An object with a {@linkplain
   * io.kubedyn.apply.Applier#allowDataLoss() keep mark} is still not deleted.
   */
  @CheckReturnValue
  public AllKinds allowDataLoss() {
    return with(f -> f.allowDataLoss = true);
  }

  /**
   * Sets how objects are deleted.
   *
   * @param options replaces the default, which is foreground propagation
   * @throws InvalidInputException if the options have a precondition, which can apply to only one
   *     object
   */
  @CheckReturnValue
  public AllKinds deleteOptions(DeleteOptions options) {
    if (options.hasPreconditions()) {
      throw new InvalidInputException(
          "a precondition names one object, and cannot apply to a delete across kinds");
    }
    return with(f -> f.options = options);
  }

  /**
   * Deletes with one request for each type and namespace, where the server offers that. That
   * request uses the selector instead of UIDs, so it also deletes objects that began to match after
   * they were listed.
   */
  @CheckReturnValue
  public AllKinds byCollection() {
    return with(f -> f.byCollection = true);
  }

  /**
   * Lists the selected objects of every kind, concurrently. A type that cannot be read is reported
   * as a {@link Gap} in the result, not as an exception.
   *
   * <p>Costs discovery, which is always read again, and about one list for each type and namespace.
   *
   * @return the objects, and what could not be read
   * @throws KindNotServedException if an included or excluded type is unknown
   * @throws KubeException if discovery fails, or the thread is interrupted
   */
  public SweepResult list() {
    return AllKindsList.of(fields.scope, "list").toResult();
  }

  /**
   * Watches the selected objects of every kind, including kinds that are installed later.
   *
   * <p>Costs a list and a watch stream for each type, and for CRDs. With several namespaces, a type
   * that has many objects needs them for each namespace. Reads discovery at the start, and again at
   * intervals of up to 10 seconds.
   *
   * <ul>
   *   <li>A new CRD is included at once, or within 10 s if CRDs may not be watched. A removed
   *       kind's objects are reported as deleted.
   *   <li>A forbidden kind is a {@code GAP}, and is tried again every 30 s.
   *   <li>A slow reader slows the streams down. The watch buffers at most 256 events and 16 MiB. It
   *       also keeps the name and version of each object and, for each stream, a page of 100
   *       objects and at most HTTP/2's 16 MiB window.
   * </ul>
   *
   * @return a watch that begins with the existing objects. The caller must close it.
   * @throws KindNotServedException if an included or excluded type is unknown
   * @throws KubeException if discovery fails at the start
   */
  public Watch watch() {
    return Watch.ofAll(fields.scope.resolved());
  }

  /**
   * Deletes the selected objects, without waiting for all of them to be gone. {@linkplain
   * #allowDataLoss() Protected objects} are skipped. The time limit is ten minutes.
   *
   * <p>Costs a metadata {@link #list}, the reads that check for protected dependents, and one
   * delete for each object, unless {@link #byCollection} is set.
   *
   * @return what happened to each object, and what could not be read
   * @throws InvalidInputException if there is no selector
   * @throws DeleteException with the report, if an object could not be deleted, a selected kind
   *     could not be listed, or time runs out
   */
  public DeleteReport delete() {
    return delete(false, DELETE_TIMEOUT);
  }

  /**
   * Like {@link #delete()}, but returns only when the objects and all that they own are gone. It
   * also costs metadata lists of every kind before and after the deletes, and watches on what
   * remains.
   *
   * @param timeout the time limit for deleting and waiting
   * @return what happened to each object, and the dependents that were deleted with them
   * @throws InvalidInputException if there is no selector
   * @throws DeleteException with the report, if an object could not be deleted, a selected kind
   *     could not be listed, or time runs out
   */
  public DeleteReport deleteAndAwait(Duration timeout) {
    return delete(true, Durations.positive("timeout", timeout));
  }

  @Override
  public String toString() {
    return fields.scope.toString();
  }

  private DeleteReport delete(boolean await, Duration timeout) {
    Scope scope = fields.scope.metadataOnly();
    if (scope.selector().isEmpty()) {
      throw new InvalidInputException("refusing to delete " + scope + ": give a selector");
    }
    DeleteRun run = new DeleteRun(scope.cluster(), fields.options, new Journal(fields.dryRun));
    return DeleteReport.ofCall(
        run,
        scope.toString(),
        timeout,
        () -> {
          AllKindsList lists = AllKindsList.of(scope, "delete");
          run.journal.addGaps(lists.gaps());
          DeletePolicy policy =
              DeletePolicy.of(
                      new Protection(
                          KeepMarks.Purpose.UNINSTALL, fields.allowDataLoss, fields.protectedKinds))
                  .unless(
                      object ->
                          scope.selects(object)
                              ? Optional.empty()
                              : Optional.of("it no longer matches the selector"))
                  .byCollection(
                      objects -> fields.byCollection ? collections(lists, objects) : List.of());
          new Deleter(run)
              .delete(
                  lists.objects(),
                  List.of(),
                  await ? policy.awaitingDependents(DeletePolicy.DEFAULT_PATIENCE) : policy);
          List<Gap> unseen = lists.gaps().stream().filter(Gap::mayHideObjects).toList();
          if (!unseen.isEmpty()) {
            throw new KubeException(
                "matching objects may remain in "
                    + scope
                    + ": "
                    + String.join("; ", Gap.describe(unseen))
                    + ". Name the kinds to delete with including(), or leave these out with excluding()");
          }
        });
  }

  /** Only where the server heeds the selector, and would take nothing that is to be spared. */
  private List<ResourceClient> collections(AllKindsList lists, List<KubeObject> doomed) {
    Set<ObjectRef> going = doomed.stream().map(KubeObject::ref).collect(toSet());
    return lists.found().stream()
        .filter(
            found -> found.exact() && found.source().type().verbs().contains("deletecollection"))
        .filter(
            found ->
                found.objects().stream()
                    .allMatch(object -> going.contains(object.ref()) && !object.isBeingDeleted()))
        .flatMap(
            found ->
                found.objects().stream()
                    .map(
                        object ->
                            new TypeInNamespace(
                                found.source().type(), object.namespace().orElse("")))
                    .distinct())
        .map(
            source ->
                source
                    .client(fields.scope.cluster().connection())
                    .selecting(fields.scope.selector()))
        .toList();
  }

  private AllKinds scoped(UnaryOperator<Scope> change) {
    return with(f -> f.scope = change.apply(f.scope));
  }

  private AllKinds with(Consumer<Fields> change) {
    return new AllKinds(fields.with(change));
  }
}
