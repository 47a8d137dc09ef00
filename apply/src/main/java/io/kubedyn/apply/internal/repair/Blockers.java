package io.kubedyn.apply.internal.repair;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.ServerMessages;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.order.Stage;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Names the live object that is in the way of an apply, where the server does not. For one run. */
public final class Blockers {
  private static final ResourceType SERVICES =
      ResourceType.namespaced(GroupVersionKind.of("v1", "Service"), "services");

  private static final int MOST_NAMED = 5;

  private final Cluster cluster;
  private final Predicate<KubeObject> willBePruned;
  private final Supplier<List<KubeObject>> formerMembers;
  private final Map<String, Optional<KubeObject>> configurations = new ConcurrentHashMap<>();

  public Blockers(
      Cluster cluster,
      Predicate<KubeObject> willBePruned,
      Supplier<List<KubeObject>> formerMembers) {
    this.formerMembers = formerMembers;
    this.cluster = cluster;
    this.willBePruned = willBePruned;
  }

  /** The failure, with the object that caused it if that can be found. */
  public KubeException explain(KubeObject object, KubeException failure) {
    Optional<String> webhook = OwnWebhooks.failedIn(failure);
    Optional<KubeObject> blocker =
        webhook.isPresent()
            ? configurations.computeIfAbsent(webhook.get(), this::configurationOf)
            : object.gvk().groupKind().equals("Service")
                    && ServerMessages.isAllocated(String.valueOf(failure.getMessage()))
                ? holderOf(object)
                : Optional.empty();
    return blocker
        .map(
            found ->
                Failures.reworded(
                    failure,
                    failure.getMessage()
                        + "; "
                        + found.ref()
                        + " is in the way"
                        + (willBePruned.test(found)
                            ? ". It is pruned only after a successful apply, so delete it first"
                            : "")))
        .or(
            () ->
                formerHolders(List.of(object.ref()), failure)
                    .map(text -> Failures.reworded(failure, failure.getMessage() + "; " + text)))
        .orElse(failure);
  }

  /** Names the former members that hold what these objects lack, such as a share of a quota. */
  public Optional<String> formerHolders(List<ObjectRef> objects, KubeException failure) {
    String message = String.valueOf(failure.getMessage());
    Set<String> lacking =
        ServerMessages.quotaRefusal(message)
            .map(refusal -> refusal.requested().keySet())
            .orElse(ServerMessages.lacksRoom(message) ? Set.of("pods") : Set.of());
    if (lacking.isEmpty()) {
      return Optional.empty();
    }
    try {
      String names =
          formerMembers.get().stream()
              .filter(
                  former ->
                      objects.stream().anyMatch(ref -> ref.namespace().equals(former.namespace())))
              .filter(former -> lacking.stream().anyMatch(resource -> uses(former, resource)))
              .limit(MOST_NAMED)
              .map(former -> former.ref().toString())
              .collect(joining(", "));
      return Optional.of(names)
          .filter(text -> !text.isEmpty())
          .map(
              text ->
                  "what is lacking may be held by "
                      + text
                      + ", which the input no longer has. That is pruned only after a successful apply, so delete it first");
    } catch (StatusException | UnavailableException | DeadlineException e) {
      return Optional.empty(); // The server's own message must then do.
    }
  }

  /** Whether a quota may count an object, or its pods, for one of its resources. */
  private boolean uses(KubeObject object, String resource) {
    ResourceType type = cluster.mapper().resolve(object.gvk());
    String counted =
        resource
            .replaceFirst("^count/", "")
            .replaceFirst("^services\\..*", "services")
            .replaceFirst("^requests\\.storage$|.*\\.storageclass\\..*", "persistentvolumeclaims");
    boolean ofPods = counted.matches("pods|cpu|memory|ephemeral-storage|(requests|limits)\\..*");
    return counted.equals(type.groupResource())
        || (ofPods
            && Stage.of(object.gvk()).mayRunPods()
            && !Set.of("Ingress", "HorizontalPodAutoscaler").contains(object.kind()));
  }

  private Optional<KubeObject> configurationOf(String webhook) {
    return Stream.of("Validating", "Mutating")
        .map(kind -> kind + "WebhookConfiguration")
        .map(
            kind ->
                ResourceType.clusterScoped(
                    GroupVersionKind.of("admissionregistration.k8s.io/v1", kind),
                    kind.toLowerCase(Locale.ROOT) + "s"))
        .flatMap(
            type ->
                first(
                    ResourceClient.of(cluster.connection(), type),
                    found -> OwnWebhooks.entryOf(found, webhook).isPresent())
                    .stream())
        .findFirst();
  }

  private Optional<KubeObject> holderOf(KubeObject service) {
    Set<String> wanted = allocations(service);
    Predicate<KubeObject> holds =
        other ->
            !other.ref().equals(service.ref()) && !Collections.disjoint(wanted, allocations(other));
    ResourceClient all = ResourceClient.of(cluster.connection(), SERVICES);
    return first(all.beside(service.ref()), holds).or(() -> first(all.inAllNamespaces(), holds));
  }

  private static Set<String> allocations(KubeObject service) {
    return Stream.concat(
            Json.objects(service.get("spec.ports").orElse(null)).stream()
                .map(port -> Json.text(port, "nodePort")),
            Stream.of("spec.clusterIP", "spec.healthCheckNodePort")
                .flatMap(field -> service.string(field).stream()))
        .filter(value -> !Set.of("", "0", "None").contains(value))
        .collect(toSet());
  }

  private static Optional<KubeObject> first(ResourceClient client, Predicate<KubeObject> test) {
    try {
      return client.stream().filter(test).findFirst();
    } catch (StatusException
        | UnavailableException
        | KindNotServedException
        | DeadlineException e) {
      return Optional.empty(); // The server's own message must then do.
    }
  }
}
