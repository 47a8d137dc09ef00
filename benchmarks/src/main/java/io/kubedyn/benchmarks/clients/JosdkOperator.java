package io.kubedyn.benchmarks.clients;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * The Database operator on Java Operator SDK, with its managed dependents, a finalizer and its
 * default settings.
 */
@ControllerConfiguration
@Workflow(
    dependents = {
      @Dependent(name = "settings", type = JosdkOperator.Settings.class),
      @Dependent(type = JosdkOperator.Address.class),
      @Dependent(type = JosdkOperator.Server.class, dependsOn = "settings")
    })
public final class JosdkOperator
    implements Reconciler<JosdkOperator.Database>, Cleaner<JosdkOperator.Database> {
  /** The owner. */
  @Group(Databases.GROUP)
  @Version("v1")
  public static final class Database
      extends CustomResource<Map<String, Object>, Map<String, Object>> implements Namespaced {}

  /** Its ConfigMap. */
  @KubernetesDependent(informer = @Informer(labelSelector = Databases.LABEL))
  public static final class Settings extends CRUDKubernetesDependentResource<ConfigMap, Database> {
    @Override
    protected ConfigMap desired(Database owner, Context<Database> context) {
      return make(Databases::configMap, ConfigMap.class, owner, context);
    }
  }

  /** Its Service. */
  @KubernetesDependent(informer = @Informer(labelSelector = Databases.LABEL))
  public static final class Address extends CRUDKubernetesDependentResource<Service, Database> {
    @Override
    protected Service desired(Database owner, Context<Database> context) {
      return make(Databases::service, Service.class, owner, context);
    }
  }

  /** Its Deployment. */
  @KubernetesDependent(informer = @Informer(labelSelector = Databases.LABEL))
  public static final class Server extends CRUDKubernetesDependentResource<Deployment, Database> {
    @Override
    protected Deployment desired(Database owner, Context<Database> context) {
      return make(Databases::deployment, Deployment.class, owner, context);
    }
  }

  static void start(Path kubeconfig, String namespace) {
    Config config = Config.fromKubeconfig(kubeconfig.toFile());
    config.setClientKeyAlgo("EC"); // Its fabric8 takes any key in PKCS #8 for RSA.
    Operator operator =
        new Operator(
            settings ->
                settings.withKubernetesClient(
                    new KubernetesClientBuilder().withConfig(config).build()));
    operator.register(new JosdkOperator(), controller -> controller.settingNamespace(namespace));
    operator.start();
  }

  @Override
  public UpdateControl<Database> reconcile(Database owner, Context<Database> context) {
    boolean ready =
        context
            .getSecondaryResource(Deployment.class)
            .map(Deployment::getStatus)
            .map(status -> Integer.valueOf(1).equals(status.getReadyReplicas()))
            .orElse(false);
    Map<String, Object> status =
        Map.of("conditions", List.of(Map.of("type", "Ready", "status", ready ? "True" : "False")));
    if (status.equals(owner.getStatus())) {
      return UpdateControl.noUpdate();
    }
    Database patch = new Database();
    patch.getMetadata().setName(owner.getMetadata().getName());
    patch.getMetadata().setNamespace(owner.getMetadata().getNamespace());
    patch.setStatus(status);
    return UpdateControl.patchStatus(patch);
  }

  @Override
  public DeleteControl cleanup(Database owner, Context<Database> context) {
    return DeleteControl.defaultDelete();
  }

  private static <T> T make(
      BinaryOperator<String> json, Class<T> type, Database owner, Context<Database> context) {
    return context
        .getClient()
        .getKubernetesSerialization()
        .unmarshal(
            json.apply(owner.getMetadata().getNamespace(), owner.getMetadata().getName()), type);
  }
}
