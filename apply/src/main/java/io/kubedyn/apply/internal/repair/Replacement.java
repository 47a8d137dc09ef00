package io.kubedyn.apply.internal.repair;

import com.google.gson.JsonObject;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.status.Endings;
import io.kubedyn.core.internal.text.ServerMessages;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.normalize.ServerSetFields;
import io.kubernetes.client.custom.Quantity;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks that an object can be created once the live one of its name is gone. */
public final class Replacement {

  private static final ResourceType QUOTAS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "ResourceQuota"), "resourcequotas");

  private Replacement() {}

  /** Whether a write was refused for changing an immutable field. */
  public static boolean isNeeded(StatusException refusal) {
    return ServerMessages.isImmutable(refusal.status().code(), refusal.status().message());
  }

  /**
   * Throws unless the server would create the replacement. It finds the name taken only after
   * validation and admission have passed. What the live object holds counts as free.
   */
  public static void validate(
      ResourceClient client, Connection connection, KubeObject replacement, KubeObject live) {
    ForbiddenException refusal =
        tryCreate(client, withoutAllocationsOf(live, replacement)).orElse(null);
    if (refusal == null) {
      return;
    }
    // The quota is checked last, so all else is in order. A second try tells what the old one uses.
    KubeObject old =
        withoutAllocationsOf(live, ServerSetFields.withoutServerFields(live).without("status"));
    boolean fits =
        ServerMessages.quotaRefusal(refusal.status().message()).isPresent()
            && !Endings.isEndedPod(live)
            && tryCreate(client, old)
                .filter(
                    other -> fitsOnceFreed(refusal.status().message(), other.status().message()))
                .isPresent()
            && (usage(replacement).equals(usage(old)) || hasOneQuota(connection, live));
    if (!fits) {
      throw refusal;
    }
  }

  /**
   * Why a Service may be unable to get an address that it asks for. A dry run does not check that.
   */
  public static Optional<String> objectionToAddress(
      ResourceClient client, Connection connection, KubeObject replacement, KubeObject live) {
    Set<String> wanted = addresses(replacement);
    wanted.removeAll(addresses(live));
    if (!replacement.gvk().groupKind().equals("Service") || wanted.isEmpty()) {
      return Optional.empty();
    }
    try {
      return ResourceClient.of(connection, client.type()).stream()
          .filter(other -> !Collections.disjoint(wanted, addresses(other)))
          .findFirst()
          .map(holder -> holder.ref() + " has the address that it asks for");
    } catch (ForbiddenException e) {
      return Optional.of("it is not known whether its new address is free: " + e.getMessage());
    }
  }

  private static Set<String> addresses(KubeObject service) {
    Set<String> all = new HashSet<>(Json.strings(service.get("spec.clusterIPs").orElse(null)));
    service.string("spec.clusterIP").ifPresent(all::add);
    all.removeAll(Set.of("", "None"));
    return all;
  }

  /** Whether a create may only have come before the server freed what the deleted object held. */
  public static boolean isNotFreedYet(String message) {
    return ServerMessages.quotaRefusal(message).isPresent() || ServerMessages.isAllocated(message);
  }

  /** Whether a quota has room for the new object after the old, by its refusals of both. */
  static boolean fitsOnceFreed(String ofNew, String ofOld) {
    ServerMessages.QuotaRefusal wanted = ServerMessages.quotaRefusal(ofNew).orElse(null);
    ServerMessages.QuotaRefusal freed = ServerMessages.quotaRefusal(ofOld).orElse(null);
    if (wanted == null || freed == null || !wanted.quota().equals(freed.quota())) {
      return false;
    }
    return wanted.requested().keySet().stream()
        .allMatch(
            resource ->
                amount(wanted.used(), resource)
                        .subtract(amount(freed.requested(), resource))
                        .add(amount(wanted.requested(), resource))
                        .compareTo(amount(wanted.limit(), resource))
                    <= 0);
  }

  /**
   * A Service without the ports and addresses that the live one holds, so that the server picks.
   */
  public static KubeObject withoutAllocationsOf(KubeObject live, KubeObject object) {
    if (!object.gvk().groupKind().equals("Service")) {
      return object;
    }
    KubeObject result = object;
    Optional<String> address =
        object.string("spec.clusterIP").or(() -> object.string("spec.clusterIPs[0]"));
    String type = object.string("spec.type").orElse("");
    if (address.equals(live.string("spec.clusterIP"))
        && !address.equals(Optional.of("None"))
        && !type.equals("ExternalName")) {
      result = result.without("spec.clusterIP").without("spec.clusterIPs");
    }
    if (!type.equals("NodePort") && !type.equals("LoadBalancer")) {
      return result;
    }
    Set<String> held = new HashSet<>();
    ports(live).forEach(port -> held.add(Json.text(port, "nodePort")));
    live.string("spec.healthCheckNodePort").ifPresent(held::add);
    Set<String> seen = new HashSet<>();
    List<JsonObject> ports = ports(object);
    for (int i = 0; i < ports.size(); i++) {
      String port = Json.text(ports.get(i), "nodePort");
      // One that is given twice stays, so that the server refuses it now.
      if (held.contains(port)
          && seen.add(port + Json.text(ports.get(i), "protocol").replace("TCP", ""))) {
        result = result.without("spec.ports[" + i + "].nodePort");
      }
    }
    boolean local =
        type.equals("LoadBalancer")
            && object.string("spec.externalTrafficPolicy").equals(Optional.of("Local"));
    return local
            && object
                .string("spec.healthCheckNodePort")
                .filter(port -> held.contains(port) && seen.add(port))
                .isPresent()
        ? result.without("spec.healthCheckNodePort")
        : result;
  }

  private static Optional<ForbiddenException> tryCreate(ResourceClient client, KubeObject object) {
    try {
      client.dryRun().create(object);
    } catch (ConflictException e) {
      if (!e.isAlreadyExists()) {
        throw e;
      }
    } catch (ForbiddenException e) {
      return Optional.of(e);
    }
    return Optional.empty();
  }

  /** The server names only the first quota that is exceeded, so a second could refuse more. */
  private static boolean hasOneQuota(Connection connection, KubeObject live) {
    try {
      return ResourceClient.of(connection, QUOTAS)
              .beside(live.ref())
              .metadataOnly()
              .list()
              .items()
              .size()
          == 1;
    } catch (ForbiddenException e) {
      return false;
    }
  }

  /** The fields that quotas measure or select by. Any other kind is only counted. */
  private static List<?> usage(KubeObject object) {
    return switch (object.gvk().groupKind()) {
      case "Service" ->
          List.of(object.string("spec.type").orElse("ClusterIP"), ports(object).size());
      case "PersistentVolumeClaim" ->
          List.of(object.get("spec.resources"), object.string("spec.storageClassName"));
      case "Pod" ->
          Stream.concat(
                  Stream.of("spec.containers", "spec.initContainers")
                      .flatMap(list -> Json.objects(object.get(list).orElse(null)).stream())
                      .map(
                          container ->
                              Json.isEmpty(container.get("resources"))
                                  ? ""
                                  : String.valueOf(container.get("resources"))),
                  Stream.of(
                          "spec.priorityClassName",
                          "spec.activeDeadlineSeconds",
                          "spec.runtimeClassName",
                          "spec.resources")
                      .map(field -> String.valueOf(object.get(field))))
              .toList();
      default -> List.of();
    };
  }

  private static List<JsonObject> ports(KubeObject service) {
    return Json.objects(service.get("spec.ports").orElse(null));
  }

  private static BigDecimal amount(Map<String, String> amounts, String resource) {
    return new Quantity(amounts.getOrDefault(resource, "0")).getNumber();
  }
}
