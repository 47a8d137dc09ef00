package io.kubedyn.apply.internal.repair;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.ServerMessages;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the objects of an input that could bring one of its webhooks back to life. */
public final class OwnWebhooks {

  private OwnWebhooks() {}

  /** The name of the webhook that could not be reached. */
  public static Optional<String> failedIn(KubeException failure) {
    return ServerMessages.deadWebhook(String.valueOf(failure.getMessage()));
  }

  /** The webhook's configuration, then its Service, then the workloads that this selects. */
  public static List<KubeObject> behind(String webhook, List<KubeObject> input) {
    List<KubeObject> found = new ArrayList<>();
    for (KubeObject configuration : input) {
      entryOf(configuration, webhook)
          .ifPresent(
              entry -> {
                found.add(configuration);
                JsonElement target = Json.at(entry, "clientConfig", "service");
                Optional<String> namespace = Optional.of(Json.text(target, "namespace"));
                List<KubeObject> nearby =
                    input.stream().filter(object -> object.namespace().equals(namespace)).toList();
                nearby.stream()
                    .filter(
                        object ->
                            object.gvk().groupKind().equals("Service")
                                && object.name().equals(Json.text(target, "name")))
                    .forEach(
                        service -> {
                          found.add(service);
                          nearby.stream()
                              .filter(object -> selects(service, object))
                              .forEach(found::add);
                        });
              });
    }
    return found;
  }

  static Optional<JsonObject> entryOf(KubeObject configuration, String webhook) {
    return configuration.gvk().group().equals("admissionregistration.k8s.io")
        ? Json.objects(configuration.get("webhooks").orElse(null)).stream()
            .filter(entry -> Json.text(entry, "name").equals(webhook))
            .findFirst()
        : Optional.empty();
  }

  private static boolean selects(KubeObject service, KubeObject workload) {
    Map<String, String> selector = Json.stringMap(service.get("spec.selector").orElse(null));
    return workload.gvk().group().equals("apps")
        && !selector.isEmpty()
        && Json.stringMap(workload.get("spec.template.metadata.labels").orElse(null))
            .entrySet()
            .containsAll(selector.entrySet());
  }
}
