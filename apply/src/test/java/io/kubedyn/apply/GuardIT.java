package io.kubedyn.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Interrupts;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.delete.Deletion;
import io.kubedyn.faults.ScriptedProxy;
import io.kubedyn.resource.AllKinds;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One guard stands before every way of deleting many objects. */
class GuardIT extends OnCluster {
  private static final KubeObject KEPT = configMap("kept");
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final String RBAC = "rbac.authorization.k8s.io/v1";

  /** The ways to delete the set's member "top". Each gives the text of its report. */
  enum Way {
    PRUNE,
    UNINSTALL,
    DELETE_SET,
    SWEEP,
    RECREATE;

    String deleteTop(Kube user, boolean allowDataLoss) {
      Applier applier = allowDataLoss ? set(user).allowDataLoss() : set(user);
      AllKinds sweep = user.allKinds().selecting("role=top");
      Object report =
          switch (this) {
            case PRUNE -> applier.apply(KEPT);
            case UNINSTALL -> applier.delete(List.of(top()));
            case DELETE_SET -> applier.deleteSet();
            case SWEEP -> (allowDataLoss ? sweep.allowDataLoss() : sweep).delete();
            case RECREATE ->
                applier
                    .recreateIfImmutable(ObjectMatcher.any())
                    .apply(KEPT, top().with("data.k", "2"));
          };
      return report.toString();
    }

    /** A refused recreation fails the call, where the others skip. */
    String spareTop(Kube user, boolean allowDataLoss) {
      return this == RECREATE
          ? catchThrowable(() -> deleteTop(user, allowDataLoss)).getMessage()
          : deleteTop(user, allowDataLoss);
    }
  }

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Way.class)
  void sparesTheOwnerOfAClaimThroughStrangersAndAlwaysThatOfAMarkedObject(Way way) {
    KubeObject top = install();
    KubeObject middle =
        kube.resource(ownedBy(KubeObject.of("v1", "ServiceAccount", "middle"), top)).create();
    kube.resource(ownedBy(claim("data"), middle)).create();

    assertThat(way.spareTop(kube, false))
        .contains("would take PersistentVolumeClaim " + namespace + "/data");
    kube.resource(
            ownedBy(
                KubeObject.of("v1", "Secret", "key")
                    .withAnnotation("helm.sh/resource-policy", "keep"),
                middle))
        .create();
    assertThat(way.spareTop(kube, true)).contains("would take Secret " + namespace + "/key");
    assertThat(isIntact(top)).isTrue();

    kubectl("delete", "secret", "key");
    way.deleteTop(kube, true);
    assertThat(isIntact(top)).isFalse();
  }

  @ParameterizedTest
  @EnumSource(Way.class)
  void failsWhereTheServerIsBusyAndWarnsWhereItForbids(Way way) throws IOException {
    KubeObject top = install();
    try (ScriptedProxy proxy = new ScriptedProxy(plane, namespace, folder)) {
      for (int code : List.of(429, 500, 503, 404)) {
        proxy.refuse(request -> request.contains("/persistentvolumeclaims") ? code : 0);
        assertThatThrownBy(() -> way.deleteTop(proxy.kube, false))
            .hasMessageContaining("nothing was deleted");
        assertThat(isIntact(top)).isTrue();
      }

      proxy.refuse(request -> request.contains("/persistentvolumeclaims") ? 403 : 0);
      String gap = "could not check persistentvolumeclaims in " + namespace + ": forbidden";
      if (way == Way.SWEEP) {
        // A claim might have matched its selector too.
        assertThatThrownBy(() -> way.deleteTop(proxy.kube, false)).hasMessageContaining(gap);
      } else {
        assertThat(way.deleteTop(proxy.kube, false)).contains("warning: " + gap);
      }
      assertThat(isIntact(top)).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource(Way.class)
  void judgesAgainAnObjectThatChangedJustBeforeItsDelete(Way way) throws IOException {
    KubeObject top = install();
    try (ScriptedProxy proxy = new ScriptedProxy(plane, namespace, folder)) {
      beforeDeleteOfTop(
          proxy,
          () ->
              kube.resource(top)
                  .edit(live -> live.withAnnotation("kapp.k14s.io/delete-strategy", "orphan")));

      assertThat(way.spareTop(proxy.kube, true)).contains("kapp.k14s.io/delete-strategy");
      assertThat(isIntact(top)).isTrue();
    }
  }

  @Test
  void deleteSetLeavesAnObjectThatMovedToAnotherSet() throws IOException {
    KubeObject top = install();
    try (ScriptedProxy proxy = new ScriptedProxy(plane, namespace, folder)) {
      beforeDeleteOfTop(
          proxy,
          () ->
              kube.applier()
                  .prune(namespace, "other")
                  .ownership(OwnershipPolicy.adopt())
                  .apply(top()));

      assertThat(set(proxy.kube).deleteSet().toString())
          .contains("top skipped: it is no member of prune set");
      assertThat(isIntact(top)).isTrue();
    }
  }

  @Test
  void seesAClaimThatCameDuringAnEarlierStep() {
    KubeObject top =
        set(kube).apply(top(), KEPT, deployment("web")).changes().get(0).object().orElseThrow();

    ApplyReport report =
        set(kube)
            .onProgress(
                event -> {
                  if (event.message().endsWith("web pruned")) {
                    kube.resource(ownedBy(claim("late"), top)).create();
                  }
                })
            .apply(KEPT);

    assertThat(report.toString())
        .contains("would take PersistentVolumeClaim " + namespace + "/late");
    assertThat(isIntact(top)).isTrue();
  }

  @Test
  void followsAReferenceWhoseKindIsInLowerCase() {
    KubeObject top = install();
    KubeObject middle =
        kube.resource(ownedBy(KubeObject.of("v1", "ServiceAccount", "middle"), top)).create();
    kube.resource(
            ownedBy(claim("data"), middle)
                .with("metadata.ownerReferences[0].kind", "serviceaccount"))
        .create();

    assertThat(Way.PRUNE.spareTop(kube, false)).contains("would take PersistentVolumeClaim");
  }

  @Test
  void progressHearsOfAbsentSkippedAndFailedPrunes() throws IOException {
    set(kube).apply(KEPT, top(), claim("data"), configMap("refused"));
    List<Change> heard = new CopyOnWriteArrayList<>();
    try (ScriptedProxy proxy = new ScriptedProxy(plane, namespace, folder)) {
      proxy.refuse(
          request -> {
            if (request.matches("DELETE .*/top")) {
              kubectl("delete", "cm", "top");
            }
            return request.matches("DELETE .*/refused") ? 403 : 0;
          });

      assertThatThrownBy(
              () ->
                  set(proxy.kube)
                      .onProgress(event -> event.change().ifPresent(heard::add))
                      .apply(KEPT))
          .isInstanceOf(ApplyException.class);
    }

    assertThat(heard)
        .map(change -> change.ref().name() + " " + change.action())
        .containsExactlyInAnyOrder(
            "kept unchanged", "data skipped", "top skipped", "refused failed");
  }

  @Test
  void sparesTheOwnerOfAMemberWithoutLookingInOtherNamespaces() {
    KubeObject top = install();
    KubeObject middle =
        kube.resource(ownedBy(KubeObject.of("v1", "ServiceAccount", "middle"), top)).create();
    kube.resource(KEPT).edit(live -> ownedBy(live, middle));
    RequestLog log = plane.requests();

    assertThat(set(kube).allowDataLoss().apply(KEPT).toString())
        .contains("would take ConfigMap " + namespace + "/kept");

    assertThat(log.entries())
        .filteredOn(request -> request.verb().equals("list"))
        .map(LoggedRequest::namespace)
        .containsOnly(namespace);
  }

  @Test
  void protectsTheKindsThatAreAddedAndRefusesOneThatDoesNotExist() {
    kube.applier().apply(crd("Database"));
    KubeObject top = install();
    kube.resource(ownedBy(custom("Database", "db").withLabel("role", "top"), top)).create();

    assertThat(set(kube).protect("Database." + group()).apply(KEPT).toString())
        .contains("top skipped", "its kind is protected");
    assertThat(kube.allKinds().selecting("role=top").protect("Database").delete().summary())
        .isEqualTo("2 skipped");
    assertThatThrownBy(() -> set(kube).protect("Databse").apply(KEPT))
        .hasMessageContaining("no such kind");
    assertThat(isIntact(top)).isTrue();
  }

  @Test
  void aNamespaceCrdOrVolumeStaysForAMarkedObjectThatItHolds() {
    String home = namespace + "-data";
    KubeObject volume =
        KubeObject.of("v1", "PersistentVolume", namespace)
            .with(
                "spec",
                Map.of(
                    "accessModes",
                    List.of("ReadWriteOnce"),
                    "capacity",
                    Map.of("storage", "1Gi"),
                    "hostPath",
                    Map.of("path", "/data"),
                    "claimRef",
                    Map.of("namespace", namespace, "name", "data")));
    set(kube)
        .apply(
            KubeObject.of("v1", "Namespace", home),
            crd("Gadget"),
            volume,
            claim("data").withAnnotation("helm.sh/resource-policy", "keep"));
    kube.resource(
            custom("Gadget", "g")
                .withNamespace(home)
                .withLabel("kustomize.toolkit.fluxcd.io/prune", "disabled"))
        .create();

    assertThat(set(kube).allowDataLoss().apply(KEPT).summary()).isEqualTo("1 created, 4 skipped");
  }

  @Test
  void aStuckObjectHoldsBackOnlyWhatMustOutliveIt() {
    KubeObject operator =
        deployment("operator")
            .with(
                "spec.template.spec.volumes",
                List.of(Map.of("name", "v", "configMap", Map.of("name", "used"))));
    List<KubeObject> bundle =
        List.of(
            crd("Gadget"),
            held(custom("Gadget", "g")),
            operator,
            configMap("used"),
            configMap("unrelated"));
    Applier applier = set(kube).allowDataLoss().patience(Duration.ofSeconds(1));
    set(kube).apply(bundle);

    assertThatThrownBy(() -> applier.apply(KEPT))
        .hasMessageContaining("example.com/hold")
        .isInstanceOfSatisfying(
            ApplyException.class,
            e ->
                assertThat(actions(e.report()))
                    .containsExactlyInAnyOrder(
                        "kept created",
                        "g pruned",
                        "unrelated pruned",
                        "operator skipped",
                        "used skipped",
                        "gadgets." + group() + " skipped"));

    kube.applier().apply(configMap("unrelated"));
    DeleteReport report =
        kube.applier()
            .allowDataLoss()
            .patience(Duration.ofSeconds(1))
            .onProgress(
                event -> {
                  if (event.message().startsWith("configuration")
                      && stored("gadgets." + group(), "g").isPresent()) {
                    assertThat(stored("deploy", "operator").orElseThrow().isBeingDeleted())
                        .isFalse();
                    kube.resource(custom("Gadget", "g"))
                        .edit(live -> live.without("metadata.finalizers"));
                  }
                })
            .delete(bundle);
    assertThat(report.deletions(Deletion.Outcome.DELETED)).hasSize(5);
  }

  @Test
  void aCallerCanRemoveItsOwnRoleAndBinding() {
    TestUser user = plane.newUser("deployer");
    KubeObject role =
        KubeObject.of(RBAC, "Role", "deployer")
            .with(
                "rules",
                List.of(
                    Map.of(
                        "apiGroups",
                        List.of("*"),
                        "resources",
                        List.of("*"),
                        "verbs",
                        List.of("*"))));
    KubeObject binding =
        KubeObject.of(RBAC, "RoleBinding", "deployer")
            .with(
                "roleRef",
                Map.of("apiGroup", "rbac.authorization.k8s.io", "kind", "Role", "name", "deployer"))
            .with("subjects", List.of(Map.of("kind", "User", "name", user.name())));
    ApplyReport installed =
        set(kube)
            .apply(
                role,
                binding,
                role.withName("other"),
                binding.withName("other").without("subjects"),
                KubeObject.of("v1", "ServiceAccount", "robot"),
                KEPT);

    try (Kube limited = connect(user.kubeconfig())) {
      while (catchThrowable(() -> limited.resources("cm").list()) != null) {
        Interrupts.check("wait for the binding to take effect");
      }
      assertThat(set(limited).deleteSet().summary()).isEqualTo("6 deleted, 1 deleting");
    }

    kube.waiter()
        .awaitAll(
            installed.changes().stream().flatMap(change -> change.object().stream()).toList(),
            Conditions.deleted(),
            MINUTE);
    assertThat(stored("cm", "set")).isEmpty();
  }

  @Test
  void takingFromAnotherSetNeedsAdoptionAndIsReported() {
    String far = plane.newNamespace();
    kube.applier().prune(far, "team-a").apply(KEPT, top());
    Applier adopting = set(kube).ownership(OwnershipPolicy.adopt());

    assertThatThrownBy(() -> adopting.refuseMembersOfOtherSets().apply(KEPT))
        .hasMessageContaining("belongs to prune set " + far + "/team-a");
    assertThat(ApplyReport.fromJson(adopting.apply(KEPT).toJson()).changes().get(0).message())
        .contains("it is taken from prune set " + far + "/team-a");
    assertThat(set(kube).apply(KEPT).changes().get(0).message()).isEmpty();
  }

  @Test
  void aPruneRefusesMoreThanItsShare() {
    set(kube).apply(KEPT, configMap("a"), configMap("b"), configMap("c"));
    Applier careful = set(kube).pruneAtMost(0.5);

    assertThatThrownBy(() -> careful.apply(KEPT, configMap("x"), configMap("y"), configMap("z")))
        .hasMessageContaining("refusing to prune 3 of the 4 members");

    assertThat(
            careful
                .apply(KEPT, configMap("a"), configMap("b"), configMap("c"))
                .changes(Action.PRUNED))
        .hasSize(3);
    assertThatThrownBy(() -> kube.applier().pruneAtMost(0.5).apply(KEPT))
        .hasMessageContaining("needs a set");
  }

  private KubeObject install() {
    return set(kube).apply(top(), KEPT).changes().get(0).object().orElseThrow();
  }

  private boolean isIntact(KubeObject object) {
    return kube.resources("cm")
        .named(object.name())
        .get()
        .filter(live -> live.uid().equals(object.uid()) && !live.isBeingDeleted())
        .isPresent();
  }

  private static void beforeDeleteOfTop(ScriptedProxy proxy, Runnable change) {
    proxy.refuse(
        request -> {
          if (request.matches("DELETE .*/top")) {
            change.run();
          }
          return 0;
        });
  }

  private static KubeObject top() {
    return configMap("top").withLabel("role", "top").with("immutable", true);
  }

  private static Applier set(Kube user) {
    return user.applier().prune(user.connection().defaultNamespace(), "set");
  }
}
