package io.kubedyn.delete.internal.guard;

import static io.kubedyn.Fixtures.object;
import static io.kubedyn.Fixtures.ownedBy;
import static io.kubedyn.Fixtures.stored;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.order.Identity;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RemovalPlanTest {
  private static final String RBAC = "rbac.authorization.k8s.io/v1";
  private static final KubeObject A = stored("v1", "ConfigMap", "a");
  private static final KubeObject B = stored("v1", "ConfigMap", "b");
  private static final KubeObject MIDDLE = stored("v1", "Pod", "middle");
  private static final KubeObject MEMBER = stored("v1", "Secret", "member");
  private static final KubeObject CLAIM = stored("v1", "PersistentVolumeClaim", "claim");
  private static final KubeObject WIDGET = stored("example.com/v1", "Widget", "widget");
  private static final KubeObject SHOP = clusterScoped("v1", "Namespace", "shop");
  private static final KubeObject CRD =
      clusterScoped("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com");
  private static final KubeObject VOLUME =
      clusterScoped("v1", "PersistentVolume", "volume")
          .with("spec.claimRef", Map.of("namespace", "shop", "name", "claim"));
  private static final KubeObject BINDING =
      clusterScoped("apis.kcp.io/v1alpha1", "APIBinding", "binding")
          .with(
              "status.boundResources",
              List.of(Map.of("group", "example.com", "resource", "widgets")));
  private static final Map<String, ResourceType> TYPES =
      Map.of(
          "Widget.example.com",
          ResourceType.namespaced(WIDGET.gvk(), "widgets"),
          "ConfigMap",
          ResourceType.namespaced(A.gvk(), "configmaps"));

  private record Case(
      String name,
      List<KubeObject> candidates,
      List<KubeObject> staying,
      List<KubeObject> others,
      String going,
      String goingWithDataLoss) {
    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Case> cases() {
    List<KubeObject> none = List.of();
    KubeObject dying = B.with("metadata.deletionTimestamp", "2030-01-01T00:00:00Z");
    KubeObject workspace = clusterScoped("tenancy.kcp.io/v1alpha1", "Workspace", "team");
    KubeObject database = stored("db.example.com/v1", "Database", "db");
    return Stream.of(
        new Case(
            "kinds that hold data",
            List.of(A, CLAIM, VOLUME, CRD, BINDING, workspace, database),
            none,
            none,
            "a",
            "a claim volume widgets.example.com binding team db"),
        new Case(
            "the account of a token that stays",
            List.of(stored("v1", "ServiceAccount", "robot"), B),
            List.of(MEMBER.withAnnotation("kubernetes.io/service-account.name", "robot")),
            none,
            "b",
            "b"),
        new Case(
            "the Service of Endpoints that stay",
            List.of(stored("v1", "Service", "web"), B),
            List.of(stored("v1", "Endpoints", "e").withName("web")),
            none,
            "b",
            "b"),
        new Case(
            "the owner of a set's parent",
            List.of(A),
            none,
            List.of(ownedBy(B.withLabel(SetMarks.ID, "x"), A)),
            "",
            "a"),
        new Case("a keep mark", List.of(kept(A), B), none, none, "b", "b"),
        new Case(
            "the owner of a claim", List.of(A, B), none, List.of(ownedBy(CLAIM, A)), "b", "a b"),
        new Case(
            "the owner of a marked claim",
            List.of(A),
            none,
            List.of(kept(ownedBy(CLAIM, A))),
            "",
            ""),
        new Case(
            "the owner of a kind that was added",
            List.of(A),
            none,
            List.of(ownedBy(database, A)),
            "",
            "a"),
        new Case(
            "an owner through a stranger",
            List.of(A),
            List.of(ownedBy(MEMBER, MIDDLE)),
            List.of(ownedBy(MIDDLE, A)),
            "",
            ""),
        new Case(
            "an owner through a candidate",
            List.of(A, ownedBy(B, A)),
            List.of(ownedBy(MEMBER, B)),
            none,
            "",
            ""),
        new Case(
            "the owner of a marked candidate", List.of(A, kept(ownedBy(B, A))), none, none, "", ""),
        new Case(
            "another owner stays",
            List.of(A),
            List.of(ownedBy(MEMBER, A, B)),
            List.of(B),
            "a",
            "a"),
        new Case(
            "both owners would go", List.of(A, B), List.of(ownedBy(MEMBER, A, B)), none, "", ""),
        new Case(
            "the other owner is unknown", List.of(A), List.of(ownedBy(MEMBER, A, B)), none, "", ""),
        new Case(
            "the other owner is being deleted",
            List.of(A),
            List.of(ownedBy(MEMBER, A, B)),
            List.of(dying),
            "",
            ""),
        new Case(
            "the other owner is garbage",
            List.of(A),
            List.of(ownedBy(MEMBER, A, B)),
            List.of(ownedBy(B, MIDDLE)),
            "",
            ""),
        new Case(
            "a cycle of owners",
            List.of(ownedBy(A, MIDDLE)),
            List.of(ownedBy(MEMBER, MIDDLE)),
            List.of(ownedBy(MIDDLE, A)),
            "",
            ""),
        new Case(
            "a namespaced owner takes nothing cluster-scoped",
            List.of(A),
            none,
            List.of(ownedBy(VOLUME, A)),
            "a",
            "a"),
        new Case(
            "a mark that a controller copied",
            List.of(A),
            none,
            List.of(kept(ownedBy(stored("apps/v1", "ReplicaSet", "rs"), A))),
            "a",
            "a"),
        new Case("an empty namespace", List.of(SHOP), none, none, "", "shop"),
        new Case("the namespace of a member", List.of(SHOP), List.of(MEMBER), none, "", ""),
        new Case(
            "the namespace of a marked stranger",
            List.of(SHOP),
            none,
            List.of(kept(WIDGET)),
            "",
            ""),
        new Case(
            "the CRD and binding of a member",
            List.of(CRD, BINDING),
            List.of(WIDGET),
            none,
            "",
            ""),
        new Case(
            "the CRD of a member's owner",
            List.of(CRD),
            List.of(ownedBy(MEMBER, WIDGET)),
            List.of(WIDGET),
            "",
            ""),
        new Case("the volume of a kept claim", List.of(VOLUME, kept(CLAIM)), none, none, "", ""),
        new Case(
            "the claim of a kept volume that is retained",
            List.of(kept(VOLUME), CLAIM),
            none,
            none,
            "",
            "claim"),
        new Case(
            "the claim of a kept volume that would be reclaimed",
            List.of(kept(VOLUME).with("spec.persistentVolumeReclaimPolicy", "Delete"), CLAIM),
            none,
            none,
            "",
            ""));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void sparesWhatIsProtectedAndWhatWouldTakeItAlong(Case example) {
    RemovalPlan.Facts facts =
        new RemovalPlan.Facts(example.candidates(), example.staying(), example.others(), TYPES);

    assertThat(names(plan(facts, false).going())).isEqualTo(example.going());
    assertThat(names(plan(facts, true).going())).isEqualTo(example.goingWithDataLoss());
  }

  @Test
  void namesWhatWouldBeLost() {
    RemovalPlan plan =
        plan(
            new RemovalPlan.Facts(
                List.of(A), List.of(), List.of(ownedBy(CLAIM, MIDDLE), ownedBy(MIDDLE, A)), TYPES),
            false);

    assertThat(plan.whySpared(A).orElseThrow())
        .contains(
            "would take PersistentVolumeClaim shop/claim with it", "data loss is not allowed");
  }

  @Test
  void whatHasAControllersFinalizerGoesBeforeTheControllers() {
    KubeObject service =
        stored("v1", "Service", "exposed")
            .with("metadata.finalizers", List.of("example.com/expose"));
    KubeObject others = WIDGET.with("metadata.finalizers", List.of("example.com/widget"));
    KubeObject plain = A.with("metadata.finalizers", List.of("foregroundDeletion"));
    KubeObject controller = stored("apps/v1", "Deployment", "controller");

    assertThat(
            plan(
                    new RemovalPlan.Facts(
                        List.of(service, CRD, plain, controller),
                        List.of(),
                        List.of(others),
                        TYPES),
                    true)
                .beforeControllers())
        .containsExactlyInAnyOrder(service.ref(), CRD.ref());
    assertThat(
            plan(
                    new RemovalPlan.Facts(List.of(service, CRD), List.of(), List.of(others), TYPES),
                    true)
                .beforeControllers())
        .isEmpty();
  }

  @Test
  void theCallersRightsGoAfterAllThatTheyAreNeededFor() {
    KubeObject own = stored(RBAC, "RoleBinding", "own");
    List<KubeObject> inOrder =
        List.of(
            stored("metrics.example.com/v1", "Reading", "served"),
            clusterScoped("apiregistration.k8s.io/v1", "APIService", "v1.metrics.example.com")
                .markedMetadataOnly(),
            WIDGET,
            MIDDLE,
            A,
            stored("v1", "ResourceQuota", "quota"),
            CRD,
            stored(RBAC, "RoleBinding", "other"),
            clusterScoped("v1", "Namespace", "elsewhere"),
            clusterScoped(RBAC, "ClusterRole", "role"),
            own);
    RemovalPlan plan = plan(new RemovalPlan.Facts(inOrder, List.of(), List.of(), TYPES), true);
    Set<Identity> needed = Set.of(Identity.of(own.ref()));

    assertThat(inOrder)
        .map(object -> plan.stepOf(object.ref(), needed))
        .containsExactlyElementsOf(EnumSet.complementOf(EnumSet.of(RemovalStep.FINALIZED)));
    assertThat(plan.stepOf(SHOP.ref(), needed)).isEqualTo(RemovalStep.LAST);
  }

  @Test
  void aLongChainNeedsNoDeepStack() {
    List<KubeObject> chain = new ArrayList<>(List.of(A));
    IntStream.range(0, 20_000)
        .forEach(i -> chain.add(ownedBy(stored("v1", "Pod", "p" + i), chain.get(i))));

    assertThat(
            plan(
                    new RemovalPlan.Facts(
                        chain, List.of(ownedBy(MEMBER, chain.get(20_000))), List.of(), TYPES),
                    true)
                .going())
        .isEmpty();
  }

  private static RemovalPlan plan(RemovalPlan.Facts facts, boolean allowDataLoss) {
    return new RemovalPlan(
        facts,
        new Protection(KeepMarks.Purpose.PRUNE, allowDataLoss, List.of(KindName.of("Database"))),
        Map.of());
  }

  private static KubeObject clusterScoped(String apiVersion, String kind, String name) {
    return stored(apiVersion, kind, name).without("metadata.namespace");
  }

  private static KubeObject kept(KubeObject object) {
    return object.withAnnotation("helm.sh/resource-policy", "keep");
  }

  private static String names(List<KubeObject> objects) {
    return objects.stream().map(KubeObject::name).collect(joining(" "));
  }
}
