package io.kubedyn.delete.internal.guard;

import static io.kubedyn.Fixtures.stored;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.manifest.Manifests;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrerequisitesTest {
  private static final List<KubeObject> BUNDLE =
      Manifests.parse(
          """
          --- {apiVersion: apps/v1, kind: Deployment, metadata: {name: operator, namespace: ops}, spec: {template: {metadata: {labels: {app: op}},
            spec: {serviceAccountName: account, volumes: [{secret: {secretName: cert}}], containers: [{args: [--config=settings]}]}}}}
          --- {apiVersion: batch/v1, kind: CronJob, metadata: {name: backup, namespace: ops}}
          --- {apiVersion: v1, kind: Service, metadata: {name: webhook, namespace: ops}, spec: {selector: {app: op}}}
          --- {apiVersion: v1, kind: Service, metadata: {name: unrelated, namespace: ops}, spec: {selector: {app: web}}}
          --- {apiVersion: v1, kind: Secret, metadata: {name: cert, namespace: ops}}
          --- {apiVersion: v1, kind: Secret, metadata: {name: cert, namespace: far}}
          --- {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: ops}}
          --- {apiVersion: v1, kind: ConfigMap, metadata: {name: unused, namespace: ops}}
          --- {apiVersion: v1, kind: ServiceAccount, metadata: {name: account, namespace: ops}}
          --- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: grant},
            roleRef: {kind: ClusterRole, name: role}, subjects: [{kind: ServiceAccount, name: account, namespace: ops}]}
          --- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: role}}
          --- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: viewer}}
          --- {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}}
          --- {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.example.org}}
          --- {apiVersion: v1, kind: Namespace, metadata: {name: ops}}
          --- {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
          --- {apiVersion: v1, kind: Namespace, metadata: {name: far}}
          """);

  @ParameterizedTest(name = "{1}")
  @CsvSource({
    "example.com/v1, Widget,     operator webhook cert settings account grant role widgets.example.com ops shop",
    "apps/v1,        Deployment, shop",
    "v1,             ConfigMap,  shop"
  })
  void aStuckObjectHoldsBackOnlyWhatItNeeds(String apiVersion, String kind, String held) {
    assertThat(Prerequisites.of(List.of(stored(apiVersion, kind, "stuck")), BUNDLE))
        .map(ObjectRef::name)
        .containsExactlyInAnyOrder(held.split(" ", -1));
  }
}
