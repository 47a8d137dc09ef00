package io.kubedyn.core.internal.config;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.internal.yaml.YamlWriter;
import java.nio.file.Path;

/** Writes a kubeconfig of one context. */
final class KubeconfigWriter {
  private static final String NAME = "kubedyn";

  private KubeconfigWriter() {}

  static void write(JsonObject cluster, JsonObject user, String namespace, Path file) {
    JsonObject context = new JsonObject();
    context.addProperty("cluster", NAME);
    context.addProperty("user", NAME);
    context.addProperty("namespace", namespace);
    JsonObject config = new JsonObject();
    config.addProperty("apiVersion", "v1");
    config.addProperty("kind", "Config");
    config.addProperty("current-context", NAME);
    config.add("contexts", listOf("context", NAME, context));
    config.add("clusters", listOf("cluster", NAME, cluster));
    config.add("users", listOf("user", NAME, user));
    ConfigFiles.writePrivate(file, YamlWriter.write(config));
  }

  /** A list of one named entry. */
  static JsonArray listOf(String kind, String name, JsonElement body) {
    JsonObject entry = new JsonObject();
    entry.addProperty("name", name);
    entry.add(kind, body);
    JsonArray list = new JsonArray();
    list.add(entry);
    return list;
  }
}
