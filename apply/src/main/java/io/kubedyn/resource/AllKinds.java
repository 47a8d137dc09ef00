package io.kubedyn.resource;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.removal.KeepMarks;
import io.kubedyn.apply.internal.removal.Protection;
import io.kubedyn.apply.internal.removal.Removal;
import io.kubedyn.apply.internal.removal.RemovalSettings;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.Internal;
import io.kubedyn.core.InvalidInputException;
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
import io.kubedyn.delete.internal.run.DeleteRun;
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
 * otherwise. Adjectives return a new handle.
 *
 * <pre>{@code
 * SweepResult left = kube.allKinds().inNamespace("shop").selecting("app=shop").list();
 * }</pre>
 */
public final class AllKinds {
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

  /** In these namespaces alone, which leaves out every cluster-scoped object. */
  public AllKinds inNamespace(String namespace, String... more) {
    return scoped(scope -> scope.in(Stream.concat(Stream.of(namespace), Stream.of(more)).toList()));
  }

  /** In all namespaces, and the cluster-scoped objects too. */
  public AllKinds inAllNamespaces() {
    return scoped(scope -> scope.in(List.of()));
  }

  /** Narrows by labels, on top of any earlier selector. */
  public AllKinds selecting(String selector) {
    return selecting(Selector.parse(selector));
  }

  /** As {@link #selecting(String)}. */
  public AllKinds selecting(Selector selector) {
    return scoped(scope -> scope.selecting(selector));
  }

  /** Only these types, named as people type them. An unknown name fails the verb. */
  public AllKinds including(String type, String... more) {
    return scoped(
        scope -> scope.including(Stream.concat(Stream.of(type), Stream.of(more)).toList()));
  }

  /**
   * Not these types. An unknown name fails the verb, so that a typo exposes nothing to a delete.
   */
  public AllKinds excluding(String type, String... more) {
    return scoped(
        scope -> scope.excluding(Stream.concat(Stream.of(type), Stream.of(more)).toList()));
  }

  /** Only the types that pass a test, which also serves for kinds that are not installed yet. */
  public AllKinds where(Predicate<ResourceType> test) {
    return scoped(scope -> scope.where(test));
  }

  /** Reads only the metadata of objects, which is much cheaper. */
  public AllKinds metadataOnly() {
    return scoped(Scope::metadataOnly);
  }

  /** Has a delete report what would go, dependents included, and delete nothing. */
  public AllKinds dryRun() {
    return with(f -> f.dryRun = true);
  }

  /**
   * Protects a kind from a delete as claims are protected, with the owners of its objects.
   *
   * @param groupKind as in {@code Cluster.postgresql.cnpg.io}
   */
  public AllKinds protect(String groupKind) {
    return with(f -> f.protectedKinds = Settings.plus(f.protectedKinds, KindName.of(groupKind)));
  }

  /**
   * Lets a delete take Namespaces, CRDs, claims, volumes and the other protected kinds, which it
   * otherwise skips and reports. Objects with a keep mark still stay.
   */
  public AllKinds allowDataLoss() {
    return with(f -> f.allowDataLoss = true);
  }

  /**
   * How to delete; in the foreground by default. Preconditions make no sense here, and are refused.
   */
  public AllKinds deleteOptions(DeleteOptions options) {
    if (options.hasPreconditions()) {
      throw new InvalidInputException(
          "a precondition names one object, and cannot apply to a sweep");
    }
    return with(f -> f.options = options);
  }

  /**
   * Deletes with one request for each type and namespace, where the server offers that. It then
   * goes by the selector and not by UID, so it also takes what has matched since the list.
   */
  public AllKinds byCollection() {
    return with(f -> f.byCollection = true);
  }

  /** Lists every kind concurrently. What cannot be read is a gap in the result, not an error. */
  public SweepResult list() {
    return AllKindsList.of(fields.scope, "list").toResult();
  }

  /**
   * Watches every kind, including those installed later. Holds a stream for each type. In several
   * namespaces, a type with many objects takes one for each.
   */
  public Watch watch() {
    return Watch.ofAll(fields.scope.resolved());
  }

  /**
   * Deletes the selected objects, without waiting for them to go.
   *
   * @throws InvalidInputException if there is no selector
   * @throws DeleteException with the report, if any could not be deleted
   */
  public DeleteReport delete() {
    return delete(false, DELETE_TIMEOUT);
  }

  /** As {@link #delete()}, returning only when the objects and all that they own are gone. */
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
    DeleteRun run = new DeleteRun(scope.cluster(), fields.options, fields.dryRun);
    return run.run(
        scope.toString(),
        timeout,
        () -> {
          AllKindsList lists = AllKindsList.of(scope, "delete");
          run.log.addGaps(lists.gaps());
          RemovalSettings rules =
              new RemovalSettings(
                  new Protection(
                      KeepMarks.Purpose.UNINSTALL, fields.allowDataLoss, fields.protectedKinds),
                  await ? RemovalSettings.Await.DEPENDENTS : RemovalSettings.Await.NOTHING);
          rules.objection =
              object ->
                  scope.selects(object)
                      ? Optional.empty()
                      : Optional.of("it no longer matches the selector");
          rules.collections =
              objects -> fields.byCollection ? collections(lists, objects) : List.of();
          new Removal(run, rules, lists.objects(), List.of()).removeAll();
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
