package io.kubedyn.core.internal.config;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.yaml.Document;
import io.kubedyn.core.internal.yaml.Documents;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/** Kubeconfig files, merged as kubectl merges them: the first to define a name wins. */
final class Kubeconfig {
  private final List<Section> files;

  private final List<String> warnings;

  private Kubeconfig(List<Section> files, List<String> warnings) {
    this.warnings = warnings;
    this.files = files;
  }

  static Kubeconfig read(List<Path> files) {
    List<String> warnings = new ArrayList<>();
    Consumer<String> warn =
        warning -> {
          warnings.add(warning);
          Callbacks.log().warn("{}", warning);
        };
    return new Kubeconfig(files.stream().map(file -> parse(file, warn)).toList(), warnings);
  }

  private static Section parse(Path file, Consumer<String> warnings) {
    List<JsonElement> documents;
    try {
      documents =
          Documents.read(ConfigFiles.read(file, "The kubeconfig"), file.toString()).stream()
              .map(Document::value)
              .filter(value -> !value.isJsonNull())
              .toList();
    } catch (InvalidInputException e) {
      throw new ConfigException("The kubeconfig cannot be parsed: " + e.getMessage());
    }
    Section root = Section.root(documents.isEmpty() ? null : documents.get(0), file, warnings);
    if (documents.size() > 1) {
      throw root.fault("it holds several documents; list separate files in KUBECONFIG instead");
    }
    if ((root.has("kind") && !root.text("kind").equals("Config"))
        || (root.has("apiVersion") && !root.text("apiVersion").equals("v1"))) {
      throw root.fault("not a kubeconfig, which has apiVersion v1 and kind Config");
    }
    root.warnUnlessKnown(
        "apiVersion",
        "kind",
        "clusters",
        "users",
        "contexts",
        "current-context",
        "preferences",
        "extensions");
    return root;
  }

  /** The endpoint of that context, or of the current one if null or empty. */
  Endpoint endpoint(@Nullable String contextName, Environment environment) {
    Section context =
        find("context", contextName == null || contextName.isEmpty() ? current() : contextName);
    context.warnUnlessKnown("cluster", "user", "namespace", "extensions");
    Server server = Server.read(find("cluster", context.required("cluster")));
    User user =
        context.has("user")
            ? User.read(find("user", context.text("user")), server, environment)
            : User.anonymous(environment);
    String namespace =
        context.has("namespace")
            ? context.text("namespace")
            : ServiceAccount.namespaceIfInPod(environment);
    return new ConfiguredEndpoint(server, user, namespace, environment, warnings);
  }

  private String current() {
    return files.stream()
        .filter(file -> file.has("current-context"))
        .map(file -> file.text("current-context"))
        .findFirst()
        .orElseThrow(() -> missing("current-context is not set", "context"));
  }

  private Section find(String kind, String name) {
    Section entry = merged(kind).get(name);
    if (entry == null) {
      throw missing("there is no " + kind + " \"" + name + "\"", kind);
    }
    return entry.body(kind);
  }

  private Map<String, Section> merged(String kind) {
    Map<String, Section> entries = new TreeMap<>();
    files.forEach(file -> file.named(kind).forEach(entries::putIfAbsent));
    return entries;
  }

  private ConfigException missing(String problem, String kind) {
    Set<String> names = merged(kind).keySet();
    return new ConfigException(
        "%s: %s; %s"
            .formatted(
                files.stream().map(Section::place).collect(joining(", ")),
                problem,
                names.isEmpty()
                    ? "no " + kind + " is defined"
                    : "the " + kind + "s are " + String.join(", ", names)));
  }
}
