package io.kubedyn.testkit;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Binds new roles to users, and waits until the server's authorizer has noticed. */
final class Grants {
  private static final String RBAC = "rbac.authorization.k8s.io";

  private final Api api;
  private final Kubectl kubectl;
  private final AtomicInteger count = new AtomicInteger();

  Grants(Api api, Kubectl kubectl) {
    this.api = api;
    this.kubectl = kubectl;
  }

  /** The empty namespace stands for the whole cluster. */
  void grant(String user, String namespace, String verbs, String resources) {
    String name = "testkit-grant-" + count.incrementAndGet();
    String kind = namespace.isEmpty() ? "ClusterRole" : "Role";
    String noun = kind.toLowerCase(Locale.ROOT);
    // kubectl knows how to turn names such as "deploy" into groups and plurals.
    String role =
        kubectl.run(
            "",
            "create",
            noun,
            name,
            "--namespace=" + namespace,
            "--verb=" + verbs,
            "--resource=" + resources,
            "--output=json");
    String scope = namespace.isEmpty() ? "" : "/namespaces/" + namespace;
    api.post(
            "/apis/" + RBAC + "/v1" + scope + "/" + noun + "bindings",
            Map.of(
                "metadata", Map.of("name", name),
                "roleRef", Map.of("apiGroup", RBAC, "kind", kind, "name", name),
                "subjects", List.of(Map.of("apiGroup", RBAC, "kind", "User", "name", user))))
        .requireSuccess();

    // An earlier grant may cover some of the rights, so no one of them speaks for the rest.
    for (JsonElement element :
        JsonParser.parseString(role).getAsJsonObject().getAsJsonArray("rules")) {
      JsonObject rule = element.getAsJsonObject();
      String group = rule.getAsJsonArray("apiGroups").get(0).getAsString();
      for (JsonElement resource : rule.getAsJsonArray("resources")) {
        for (JsonElement verb : rule.getAsJsonArray("verbs")) {
          awaitRight(user, namespace, verb.getAsString(), group, resource.getAsString());
        }
      }
    }
  }

  private void awaitRight(
      String user, String namespace, String verb, String group, String resource) {
    String[] parts = resource.split("/", 2);
    Map<String, String> right =
        Map.of(
            "namespace",
            namespace,
            "verb",
            verb,
            "group",
            group,
            "resource",
            parts[0],
            "subresource",
            parts.length > 1 ? parts[1] : "");
    Map<String, ?> review = Map.of("spec", Map.of("user", user, "resourceAttributes", right));
    Poll.until(
        "the right of " + user + " to " + verb + " " + resource,
        () ->
            api.post("/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
                .json()
                .getAsJsonObject("status")
                .get("allowed")
                .getAsBoolean());
  }
}
