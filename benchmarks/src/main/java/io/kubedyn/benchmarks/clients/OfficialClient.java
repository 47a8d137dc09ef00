package io.kubedyn.benchmarks.clients;

import static java.util.Objects.requireNonNull;

import com.google.gson.reflect.TypeToken;
import io.kubernetes.client.custom.V1Patch;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.JSON;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ConfigMapList;
import io.kubernetes.client.util.Config;
import io.kubernetes.client.util.Watch;
import io.kubernetes.client.util.Yaml;
import io.kubernetes.client.util.generic.GenericKubernetesApi;
import io.kubernetes.client.util.generic.dynamic.DynamicKubernetesApi;
import io.kubernetes.client.util.generic.options.ListOptions;
import io.kubernetes.client.util.generic.options.PatchOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import javax.annotation.Nullable;
import okhttp3.Call;

/** The official client, on 16 threads and with its typed models. It resolves no kind. */
final class OfficialClient implements Client {
  private final ApiClient client;
  private final Pool pool = new Pool(THREADS);

  OfficialClient(Path kubeconfig) throws IOException {
    client = Config.fromConfig(kubeconfig.toString()).setReadTimeout(0);
  }

  @Override
  public long apply(String namespace, Path file) throws Exception {
    GenericKubernetesApi<V1ConfigMap, V1ConfigMapList> api =
        new GenericKubernetesApi<>(
            V1ConfigMap.class, V1ConfigMapList.class, "", "v1", "configmaps", client);
    PatchOptions options = new PatchOptions();
    options.setFieldManager(MANAGER);
    return pool.sum(
        Yaml.loadAll(file.toFile()),
        object -> {
          V1Patch patch = new V1Patch(JSON.serialize(object));
          return api.patch(
                      namespace,
                      nameOf((V1ConfigMap) object),
                      V1Patch.PATCH_FORMAT_APPLY_YAML,
                      patch,
                      options)
                  .throwsApiException()
                  .isSuccess()
              ? 1
              : 0;
        });
  }

  @Override
  public long get(String namespace, String name) throws Exception {
    return new CoreV1Api(client).readNamespacedConfigMap(name, namespace).execute() == null ? 0 : 1;
  }

  @Override
  public long await(String namespace, String state) throws Exception {
    CoreV1Api api = new CoreV1Api(client);
    V1ConfigMapList all = api.listNamespacedConfigMap(namespace).labelSelector(LABEL).execute();
    Set<String> pending = new HashSet<>();
    all.getItems().stream()
        .filter(map -> !state.equals(stateOf(map)))
        .forEach(map -> pending.add(nameOf(map)));
    Call call =
        api.listNamespacedConfigMap(namespace)
            .labelSelector(LABEL)
            .watch(true)
            .resourceVersion(requireNonNull(all.getMetadata()).getResourceVersion())
            .buildCall(null);
    try (Watch<V1ConfigMap> watch =
        Watch.createWatch(
            client, call, new TypeToken<Watch.Response<V1ConfigMap>>() {}.getType())) {
      while (!pending.isEmpty()) {
        V1ConfigMap map = watch.next().object;
        if (state.equals(stateOf(map))) {
          pending.remove(nameOf(map));
        }
      }
      call.cancel();
    }
    return all.getItems().size();
  }

  @Override
  public long sweep(String selector, Path kinds) throws Exception {
    ListOptions options = new ListOptions();
    options.setLabelSelector(selector);
    return pool.sum(
        ListedKind.read(kinds),
        kind ->
            new DynamicKubernetesApi(kind.group(), kind.version(), kind.plural(), client)
                .list(options)
                .throwsApiException()
                .getObject()
                .getItems()
                .size());
  }

  @Override
  public long stream(String namespace) throws Exception {
    CoreV1Api api = new CoreV1Api(client);
    long count = 0;
    String token = null;
    do {
      V1ConfigMapList page =
          api.listNamespacedConfigMap(namespace).limit(PAGE)._continue(token).execute();
      count += page.getItems().stream().filter(map -> stateOf(map) != null).count();
      token = requireNonNull(page.getMetadata()).getContinue();
    } while (token != null && !token.isEmpty());
    return count;
  }

  private static String nameOf(V1ConfigMap map) {
    return requireNonNull(requireNonNull(map.getMetadata()).getName());
  }

  @Nullable
  private static String stateOf(V1ConfigMap map) {
    return map.getData() == null ? null : map.getData().get("state");
  }
}
