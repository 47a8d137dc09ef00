package io.kubedyn.delete.internal.guard;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonElement;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.request.NamedReads;
import io.kubedyn.internal.schema.CrdSchemas;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Finds what a CRD that stays needs for its conversion webhook. Without that, its objects can be
 * neither read nor deleted, and neither can their namespaces.
 */
final class ConversionWebhooks {
  private static final FieldPath SERVICE =
      FieldPath.parse("spec.conversion.webhook.clientConfig.service");

  private ConversionWebhooks() {}

  /**
   * Why to keep some of the objects that would go. It sends no request unless a Service is among
   * them.
   *
   * @param known the objects of the call that stay, whose CRDs are read if the CRDs cannot be
   *     listed
   * @param withContent reads the content of those objects whose metadata does not tell what they
   *     need
   */
  static Map<ObjectRef, String> needs(
      Cluster cluster,
      List<KubeObject> going,
      List<KubeObject> known,
      UnaryOperator<List<KubeObject>> withContent) {
    Map<ObjectRef, String> needed = new HashMap<>();
    Set<Identity> names = going.stream().map(object -> Identity.of(object.ref())).collect(toSet());
    if (names.stream().noneMatch(name -> name.groupKind().equals("Service"))) {
      return needed;
    }
    for (KubeObject crd : withWebhooks(cluster, known)) {
      JsonElement target = crd.get(SERVICE).orElse(null);
      Identity service =
          new Identity("Service", Json.text(target, "namespace"), Json.text(target, "name"));
      if (names.contains(service)
          && !names.contains(Identity.of(crd.ref()))
          && CrdSchemas.versions(crd).size() > 1) {
        List<KubeObject> all = withContent.apply(going);
        String certificate = crd.annotations().getOrDefault("cert-manager.io/inject-ca-from", "");
        Stream.concat(
                all.stream()
                    .filter(object -> Identity.of(object.ref()).equals(service))
                    .flatMap(found -> Prerequisites.ofService(found, all).stream()),
                all.stream()
                    .map(KubeObject::ref)
                    .filter(
                        ref ->
                            ref.gvk().groupKind().equals("Certificate.cert-manager.io")
                                && certificate.equals(
                                    ref.namespace().orElse("") + "/" + ref.name())))
            .forEach(
                ref ->
                    needed.put(
                        ref,
                        "the conversion webhook of "
                            + crd.name()
                            + " needs it, and that CRD stays"));
      }
    }
    return needed;
  }

  /** CRDs are large, so only those are read whose managedFields do not rule a webhook out. */
  private static List<KubeObject> withWebhooks(Cluster cluster, List<KubeObject> known) {
    ResourceClient crds = ResourceClient.of(cluster.connection(), Bundle.CRDS);
    List<KubeObject> all;
    try {
      all = crds.metadataOnly().list().items();
    } catch (ForbiddenException | KindNotServedException e) {
      all = known.stream().filter(object -> object.gvk().groupKind().equals(Bundle.CRD)).toList();
    }
    return cluster
        .connection()
        .operations()
        .map(
            all.stream()
                .filter(crd -> !crd.isBeingDeleted() && ManagedFields.mayHave(crd, SERVICE))
                .toList(),
            crd -> NamedReads.again(crds, crd))
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }
}
