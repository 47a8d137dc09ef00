package io.kubedyn.internal.normalize;

import static io.kubedyn.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.annotations.SerializedName;
import io.kubedyn.core.GroupVersionKind;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.openapi.models.V1Pod;
import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

class QuantitiesTest {
  private static final String MODELS = V1Pod.class.getPackageName();

  @Test
  void theTableHasExactlyTheQuantityFieldsOfTheModels() throws Exception {
    Map<String, Set<String>> expected = new TreeMap<>();
    try (JarFile jar =
        new JarFile(
            new File(V1Pod.class.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
      for (String file : jar.stream().map(JarEntry::getName).toList()) {
        String name = file.replace('/', '.').replaceFirst("\\.class$", "");
        if (!name.startsWith(MODELS) || !file.endsWith(".class") || name.contains("$")) {
          continue;
        }
        Class<?> model = Class.forName(name, false, V1Pod.class.getClassLoader());
        Set<String> paths = new TreeSet<>();
        if (KubernetesObject.class.isAssignableFrom(model)) {
          collect(model, "", new HashSet<>(), paths);
        }
        if (!paths.isEmpty()) {
          String kind =
              GroupVersionKind.ofBuiltInModel(model.asSubclass(KubernetesObject.class))
                  .orElseThrow(() -> new AssertionError(name))
                  .groupKind();
          expected.computeIfAbsent(kind, any -> new TreeSet<>()).addAll(paths);
        }
      }
    }

    assertThat(Quantities.PATHS.keySet()).containsExactlyInAnyOrderElementsOf(expected.keySet());
    expected.forEach(
        (kind, paths) ->
            assertThat(Quantities.PATHS.get(kind))
                .as(kind)
                .containsExactlyInAnyOrderElementsOf(paths));
  }

  @Test
  void onlyTheListedPathsOfTheListedKindsAreRewritten() {
    String body =
        "spec: {volumes: [{emptyDir: {sizeLimit: '%s'}}, {csi: {volumeAttributes: {sizeLimit: 1k}}}]}";

    assertThat(Quantities.normalize(object("v1", "Pod", body.formatted("1k")).toJsonTree()))
        .isEqualTo(object("v1", "Pod", body.formatted("1000")).toJsonTree());
    assertThat(
            Quantities.normalize(
                object("example.com/v1", "Pod", body.formatted("1k")).toJsonTree()))
        .isEqualTo(object("example.com/v1", "Pod", body.formatted("1k")).toJsonTree());
  }

  private static void collect(Type type, String path, Set<Type> above, Set<String> paths) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      collect(
          arguments[arguments.length - 1],
          path + (generic.getRawType().equals(List.class) ? "[]" : ".*"),
          above,
          paths);
    } else if (type.equals(Quantity.class)) {
      paths.add(path.substring(1));
    } else if (type instanceof Class<?> model
        && model.getPackageName().equals(MODELS)
        && above.add(type)) {
      for (Field field : model.getDeclaredFields()) {
        SerializedName name = field.getAnnotation(SerializedName.class);
        if (name != null) {
          collect(field.getGenericType(), path + "." + name.value(), above, paths);
        }
      }
      above.remove(type);
    }
  }
}
