package io.kubedyn.delete.internal.guard;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.internal.text.ServerMessages;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.owners.OwnerIndex;
import io.kubedyn.internal.order.Identity;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the bindings, roles and account that a removal itself runs on. */
public final class CallerAccess {
  static final String RBAC = "rbac.authorization.k8s.io";

  private static final ResourceType REVIEWS =
      ResourceType.clusterScoped(
          GroupVersionKind.of("authorization.k8s.io/v1", "SelfSubjectAccessReview"),
          "selfsubjectaccessreviews");

  private CallerAccess() {}

  /**
   * What allows the caller to delete these objects, and to see them go. Costs two access reviews
   * for each type and namespace, which every authenticated user may ask for.
   */
  static Set<Identity> behind(Cluster cluster, List<ObjectRef> objects) {
    return behind(cluster, objects, List.of("delete", "get"));
  }

  /** Whether deleting this binding or role may leave the caller unable to create it again. */
  public static boolean restsOn(Cluster cluster, ObjectRef ref) {
    return ref.gvk().group().equals(RBAC)
        && behind(cluster, List.of(ref), List.of("get", "create", "patch"))
            .contains(Identity.of(ref));
  }

  private static Set<Identity> behind(
      Cluster cluster, List<ObjectRef> objects, List<String> verbs) {
    List<Map<String, String>> questions =
        objects.stream()
            .flatMap(ref -> verbs.stream().map(verb -> question(cluster, verb, ref)))
            .distinct()
            .toList();
    ResourceClient reviews = ResourceClient.of(cluster.connection(), REVIEWS).dryRun();
    return cluster
        .connection()
        .operations()
        .map(questions, question -> ask(reviews, question))
        .stream()
        .flatMap(reason -> namedIn(reason).stream())
        .collect(toSet());
  }

  private static List<Identity> namedIn(String reason) {
    return ServerMessages.permission(reason).stream()
        .flatMap(
            given ->
                Stream.concat(
                    Stream.of(given.binding(), given.role())
                        .map(
                            named ->
                                new Identity(
                                    named.kind() + "." + RBAC, named.namespace(), named.name())),
                    Stream.of(given.subject())
                        .filter(named -> named.kind().equals("ServiceAccount"))
                        .map(named -> new Identity(named.kind(), named.namespace(), named.name()))))
        .toList();
  }

  /**
   * Whichever of a binding, its role and its account goes first takes away the right to delete the
   * others. So the others become dependents of the binding, and the garbage collector deletes them.
   * Returns false if that is not possible.
   */
  static boolean handOver(ResourceClient client, KubeObject object, KubeObject binding) {
    if (!object.ownerReferences().isEmpty()
        || (binding.namespace().isPresent() && !binding.namespace().equals(object.namespace()))) {
      return false;
    }
    Map<String, String> owner =
        Map.of(
            "apiVersion",
            binding.apiVersion(),
            "kind",
            binding.kind(),
            "name",
            binding.name(),
            "uid",
            OwnerIndex.uid(binding));
    Map<String, Object> metadata =
        Map.of(
            "resourceVersion",
            object.resourceVersion().orElse(""),
            "ownerReferences",
            List.of(owner));
    try {
      client.patch(
          object.name(), Patch.merge(Json.write(Models.toTree(Map.of("metadata", metadata)))));
      return true;
    } catch (StatusException e) {
      return false;
    }
  }

  /** A request about a Namespace is authorized in that namespace. */
  private static Map<String, String> question(Cluster cluster, String verb, ObjectRef ref) {
    String namespace =
        ref.gvk().groupKind().equals(Protection.NAMESPACE)
            ? ref.name()
            : ref.namespace().orElse("");
    return Map.of(
        "verb",
        verb,
        "group",
        ref.gvk().group(),
        "resource",
        cluster.mapper().resolve(ref.gvk()).plural(),
        "namespace",
        namespace);
  }

  private static String ask(ResourceClient reviews, Map<String, String> question) {
    KubeObject review =
        KubeObject.of(REVIEWS.gvk().apiVersion(), REVIEWS.gvk().kind(), "")
            .without("metadata")
            .with("spec.resourceAttributes", question);
    try {
      return reviews.create(review).string("status.reason").orElse("");
    } catch (StatusException | KindNotServedException e) {
      return ""; // Bindings and roles then still go after all that is not one.
    }
  }
}
