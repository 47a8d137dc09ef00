package io.kubedyn.delete;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import io.kubedyn.Kube;
import io.kubedyn.OnCluster;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.listener.ConnectionListener;
import io.kubedyn.core.listener.RequestEvent;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.Propagation;
import io.kubedyn.faults.ScriptedProxy;
import io.kubedyn.resource.Resource;
import io.kubedyn.sweep.Gap;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.TestUser;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeleteAndAwaitIT extends OnCluster {
  private static final Duration LONG = Duration.ofSeconds(90);
  private static final Duration SHORT = Duration.ofSeconds(4);

  @Test
  void returnsOnlyWhenADeploymentsReplicaSetsAndPodsAreGone() {
    Resource web = kube.resource(kube.resource(deployment("web")).create());
    kube.resources("pods").awaitAll(Conditions.exists(), LONG);

    assertThat(web.dependents().orElseThrow().toString())
        .matches("Deployment \\S+\n└─ ReplicaSet \\S+\n   └─ Pod \\S+");
    assertThat(web.dryRun().deleteAndAwait(LONG).summary())
        .isEqualTo("1 deleted, 2 dependents (dry run)");
    assertThat(web.deleteAndAwait(LONG).summary()).isEqualTo("1 deleted, 2 dependents");
    assertThat(kubectl("get", "deploy,rs,pods", "-o", "name")).isEmpty();
    assertThat(web.deleteAndAwait(LONG).summary()).isEqualTo("1 absent");
  }

  @ParameterizedTest
  @EnumSource(names = {"FOREGROUND", "BACKGROUND"})
  void aTimeoutNamesADependentThatDoesNotBlockAndItsFinalizerAndASecondCallPicksItUp(
      Propagation propagation) {
    KubeObject child = create(configMap("owner-1"), create(configMap("owner")));
    create(held(configMap("grandchild")), child);
    Resource owner = kube.resources("cm").named("owner");

    DeleteException timeout =
        catchThrowableOfType(
            DeleteException.class,
            () -> owner.deleteAndAwait(DeleteOptions.of(propagation), SHORT));

    assertThat(timeout)
        .hasCauseInstanceOf(DeadlineException.class)
        .hasMessageContainingAll("/grandchild", "example.com/hold");
    assertThat(timeout.report().remaining())
        .extracting(KubeObject::name)
        .containsExactly("grandchild");
    assertThat(stored("cm", "grandchild").orElseThrow().finalizers())
        .containsExactly("example.com/hold");
    assertThatThrownBy(() -> owner.deleteAndAwait(Duration.ofSeconds(3)))
        .hasMessageContaining("/grandchild");
  }

  @Test
  void aTimeoutWhileStillListingNamesTheFinalizersToo(@TempDir Path folder) throws IOException {
    create(held(configMap("owner")));
    Semaphore never = new Semaphore(0);
    try (ScriptedProxy proxy = new ScriptedProxy(plane, namespace, folder)) {
      proxy.refuse(
          request -> {
            if (request.contains("/secrets")) {
              never.acquireUninterruptibly();
            }
            return 0;
          });
      assertThatThrownBy(
              () -> proxy.kube.resources("cm").named("owner").deleteAndAwait(Duration.ofSeconds(3)))
          .hasMessageContainingAll("timed out", "/owner", "example.com/hold");
      never.release(100);
    }
  }

  @Test
  void sparesWhatAnotherLivingOwnerKeepsAndEndsOnACycle() {
    KubeObject a = create(configMap("a"));
    KubeObject b = create(configMap("b"), a);
    kube.resource(a).edit(o -> ownedBy(o, b));
    create(configMap("both-ours"), a, b);
    create(
        held(configMap("shared")),
        a,
        create(KubeObject.of("rbac.authorization.k8s.io/v1", "ClusterRole", namespace)));

    assertThat(kube.resource(a).dependents().orElseThrow().toString())
        .contains("/shared (kept by another owner)");
    assertThat(kube.resource(a).deleteAndAwait(LONG).dependents())
        .extracting(ObjectRef::name)
        .containsExactlyInAnyOrder("b", "both-ours");
    assertThat(stored("cm", "shared").orElseThrow().isBeingDeleted()).isFalse();
  }

  @Test
  void followsAClusterScopedOwnerIntoAnyNamespace() {
    KubeObject owner =
        create(KubeObject.of("rbac.authorization.k8s.io/v1", "ClusterRole", namespace));
    KubeObject far = create(configMap("far").withNamespace(plane.newNamespace()), owner);

    assertThat(kube.resource(owner).deleteAndAwait(LONG).dependents()).containsExactly(far.ref());
    assertThat(kube.resource(far).get()).isEmpty();
  }

  @Test
  void waitsForALateGrandchildWhoseParentCameAndWentUnseen() {
    KubeObject owner = create(configMap("owner"));
    AtomicBoolean once = new AtomicBoolean();
    ConnectionListener lateComer =
        new ConnectionListener() {
          @Override
          public void requestEnded(RequestEvent request) {
            if (request.method().equals("DELETE") && !once.getAndSet(true)) {
              KubeObject child = create(configMap("child"), owner);
              create(held(configMap("late")), child);
              kube.resource(child).await(Conditions.deleted(), LONG);
            }
          }
        };
    try (Kube disturbed =
        Kube.builder()
            .kubeconfig(plane.kubeconfig())
            .connection(c -> c.listener(lateComer))
            .connect()) {
      assertThatThrownBy(() -> disturbed.resource(owner).deleteAndAwait(Duration.ofSeconds(6)))
          .hasMessageContaining("/late");
    }
  }

  @Test
  void isRightBeforeTheCollectorKnowsTheKind() {
    kube.applier().apply(crd("Gadget"));
    KubeObject doomed = create(configMap("doomed"));
    KubeObject leaving = create(configMap("leaving"));
    create(custom("Gadget", "leaf"), create(custom("Gadget", "branch"), doomed));
    create(custom("Gadget", "orphan"), leaving);

    kube.resource(doomed).deleteAndAwait(DeleteOptions.of(Propagation.FOREGROUND), LONG);
    kube.resource(leaving).deleteAndAwait(DeleteOptions.of(Propagation.ORPHAN), LONG);

    assertThat(kube.resources("gadgets." + group()).list())
        .extracting(KubeObject::name, KubeObject::ownerReferences)
        .containsExactly(tuple("orphan", List.of()));
  }

  @Test
  void aTenantIsToldWhichKindsItCouldNotRead() {
    TestUser tenant = plane.newUser("tenant");
    plane.grant(tenant.name(), namespace, "get,list,watch,delete", "configmaps");
    create(configMap("child"), create(configMap("owner")));

    try (Kube limited = connect(tenant.kubeconfig())) {
      RequestLog log = plane.requests();
      DeleteReport report = limited.resources("cm").named("owner").deleteAndAwait(LONG);

      assertThat(report.dependents()).extracting(ObjectRef::name).containsExactly("child");
      assertThat(report.gaps())
          .filteredOn(Gap::isForbidden)
          .extracting(Gap::subject)
          .contains("secrets", "pods")
          .doesNotContain("configmaps");
      assertThat(log.entries())
          .filteredOn(request -> request.verb().equals("list"))
          .allMatch(request -> request.namespace().equals(namespace));
    }
  }

  private KubeObject create(KubeObject object, KubeObject... owners) {
    return kube.resource(ownedBy(object, owners)).create();
  }
}
