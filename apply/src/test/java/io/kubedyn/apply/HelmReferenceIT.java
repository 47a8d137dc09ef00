package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.Charts;
import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.WithNodes;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.testkit.internal.Helm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Takes one chart through its life with Helm 4 and with kubedyn, and compares the writes and what
 * is left.
 */
@Order(1) // Long, so it starts early.
@WithNodes
class HelmReferenceIT extends OnCluster {
  private static final String BOTH = "hook-succeeded,before-hook-creation";
  private static final List<KubeObject> HOOKS =
      List.of(
          hook(configMap("z-first"), "pre-install,pre-upgrade", -5, ""),
          hook(
              KubeObject.of("v1", "ServiceAccount", "migrate"), "pre-install,pre-upgrade", 1, BOTH),
          hook(configMap("migrate"), "pre-install,pre-upgrade", 1, BOTH),
          hook(configMap("a-last"), "pre-install", 10, "hook-failed"),
          hook(job("notify", "ok"), "post-install", 0, "hook-succeeded"),
          hook(configMap("upgraded"), "post-upgrade", 0, ""),
          hook(configMap("before-rollback"), "pre-rollback", 0, ""),
          hook(configMap("after-rollback"), "post-rollback", 0, "hook-succeeded"),
          hook(job("drain", "ok"), "pre-delete", 0, BOTH),
          hook(configMap("gone"), "post-delete", 0, ""),
          hook(job("smoke", "ok"), "test", 0, ""));

  @TempDir Path folder;
  private String ofHelm;
  private TestUser helmUser;
  private TestUser ourUser;

  @Test
  void installUpgradeFailRollBackAndUninstall() {
    ofHelm = plane.newNamespace();
    helmUser = plane.newUser("helm");
    ourUser = plane.newUser("kubedyn");
    for (TestUser user : List.of(helmUser, ourUser)) {
      kubectl(
          "create",
          "clusterrolebinding",
          user.name(),
          "--clusterrole=cluster-admin",
          "--user=" + user.name());
      plane.grant(user.name(), namespace, "get", "pods");
    }
    try (Kube ours = connect(ourUser.kubeconfig())) {
      Applier applier = ours.applier().prune(namespace, "set");

      List<KubeObject> failing =
          chart(
              1,
              hook(
                  job("migrate", "fail"),
                  "pre-install,pre-upgrade",
                  1,
                  "hook-failed,before-hook-creation"));
      compare(
          failing,
          () ->
              assertThatThrownBy(() -> applier.apply(failing))
                  .hasMessageContaining("Job " + namespace + "/migrate"),
          false,
          "install");

      // Helm is told that it is an install again. kubedyn knows.
      List<KubeObject> first =
          chart(1, hook(job("migrate", "ok"), "pre-install,pre-upgrade", 1, BOTH));
      compare(first, () -> applier.apply(first), true, "install", "--replace");

      List<KubeObject> second =
          chart(2, hook(job("migrate", "ok"), "pre-install,pre-upgrade", 1, ""));
      compare(second, () -> applier.apply(second), true, "upgrade");

      List<KubeObject> third = chart(3, hook(job("verify", "fail"), "post-upgrade", 5, ""));
      compare(
          third,
          () ->
              assertThatThrownBy(() -> applier.rollbackOnFailure().apply(third))
                  .isInstanceOf(ApplyException.class),
          false,
          "upgrade",
          "--rollback-on-failure");

      compare(List.of(), () -> applier.delete(second), true, "uninstall");
      assertThat(applier.dryRun().apply(first).toString())
          .contains("notify post-install hook would run");
    }
  }

  private void compare(List<KubeObject> chart, Runnable ours, boolean succeeds, String... command) {
    RequestLog log = plane.requests();
    List<String> arguments = new ArrayList<>(List.of(command));
    arguments.addAll(
        chart.isEmpty()
            ? List.of("r", "-n", ofHelm)
            : List.of("r", Charts.of(folder, chart), "-n", ofHelm));
    Helm.Result result =
        Helm.version4().run(helmUser.kubeconfig(), arguments.toArray(String[]::new));
    assertThat(result.succeeded()).as(result.output()).isEqualTo(succeeds);

    ours.run();

    assertThat(writes(log, ourUser))
        .as("the writes of %s", List.of(command))
        .isNotEmpty()
        .isEqualTo(writes(log, helmUser));
    assertThat(left(namespace)).as("what is left by %s", List.of(command)).isEqualTo(left(ofHelm));
  }

  /**
   * Helm deletes without looking, so a delete just before a write of the same object is left out.
   */
  private static List<String> writes(RequestLog log, TestUser user) {
    List<String> writes = new ArrayList<>();
    for (LoggedRequest request : log.entries()) {
      if (request.user().equals(user.name())
          && Set.of("create", "patch", "delete").contains(request.verb())
          && Set.of("configmaps", "jobs", "serviceaccounts").contains(request.resource())
          // Helm keeps its own records in Secrets.
          && !request.name().matches("set||kubedyn-uninstall-.*")) {
        String object = request.resource() + "/" + request.name();
        if (!writes.isEmpty() && writes.get(writes.size() - 1).equals("delete " + object)) {
          writes.remove(writes.size() - 1);
        }
        writes.add((request.verb().equals("delete") ? "delete " : "write ") + object);
      }
    }
    return writes;
  }

  private List<String> left(String where) {
    return Manifests.parse(plane.kubectl("-n", where, "get", "cm,jobs,sa", "-o", "json")).stream()
        .filter(object -> !Set.of("set", "default", "kube-root-ca.crt").contains(object.name()))
        .map(
            object ->
                object.kind() + " " + object.name() + " " + object.string("data.k").orElse(""))
        .toList();
  }

  private static List<KubeObject> chart(int version, KubeObject hook) {
    return Stream.concat(
            HOOKS.stream(), Stream.of(hook, configMap("app").with("data.k", "v" + version)))
        .toList();
  }

  private static KubeObject hook(KubeObject object, String events, int weight, String policy) {
    KubeObject hook =
        object
            .withAnnotation("helm.sh/hook", events)
            .withAnnotation("helm.sh/hook-weight", "" + weight);
    return policy.isEmpty() ? hook : hook.withAnnotation("helm.sh/hook-delete-policy", policy);
  }
}
