package io.kubedyn.benchmarks.clients;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.annotation.Nullable;

/** fabric8, on its default HTTP client and with its typed models. */
final class Fabric8Client implements Client {
  private final KubernetesClient client;
  private final Pool pool;

  Fabric8Client(Path kubeconfig) {
    Config config = Config.fromKubeconfig(kubeconfig.toFile());
    // The default of five would hold the threads back.
    config.setMaxConcurrentRequestsPerHost(THREADS);
    client = new KubernetesClientBuilder().withConfig(config).build();
    pool = new Pool(THREADS);
  }

  @Override
  public long apply(String namespace, Path file) throws Exception {
    List<HasMetadata> objects;
    try (InputStream in = Files.newInputStream(file)) {
      objects = client.load(in).items();
    }
    return pool.sum(
        objects,
        object ->
            client.resource(object).inNamespace(namespace).fieldManager(MANAGER).serverSideApply()
                    == null
                ? 0
                : 1);
  }

  @Override
  public long get(String namespace, String name) {
    return client.configMaps().inNamespace(namespace).withName(name).get() == null ? 0 : 1;
  }

  @Override
  public long await(String namespace, String state) throws Exception {
    return client
        .configMaps()
        .inNamespace(namespace)
        .withLabelSelector(LABEL)
        .informOnCondition(
            all -> !all.isEmpty() && all.stream().allMatch(map -> state.equals(stateOf(map))))
        .get(5, TimeUnit.MINUTES)
        .size();
  }

  @Override
  public long sweep(String selector, Path kinds) throws Exception {
    return pool.sum(
        ListedKind.read(kinds),
        kind ->
            client
                .genericKubernetesResources(
                    new ResourceDefinitionContext.Builder()
                        .withGroup(kind.group())
                        .withVersion(kind.version())
                        .withPlural(kind.plural())
                        .withNamespaced(false)
                        .build())
                .withLabelSelector(selector)
                .list()
                .getItems()
                .size());
  }

  @Override
  public long stream(String namespace) {
    long count = 0;
    String token = null;
    do {
      ConfigMapList page =
          client
              .configMaps()
              .inNamespace(namespace)
              .list(new ListOptionsBuilder().withLimit((long) PAGE).withContinue(token).build());
      count += page.getItems().stream().filter(map -> stateOf(map) != null).count();
      token = page.getMetadata().getContinue();
    } while (token != null && !token.isEmpty());
    return count;
  }

  @Nullable
  private static String stateOf(ConfigMap map) {
    return map.getData().get("state");
  }
}
