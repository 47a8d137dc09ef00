package io.kubedyn.core.internal.config;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.yaml.Document;
import io.kubedyn.core.internal.yaml.Documents;
import java.io.File;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A program that prints credentials: a kubeconfig's {@code exec}. */
final class ExecPlugin implements CredentialSource {
  private static final String V1 = "client.authentication.k8s.io/v1";

  private final Section exec;
  private final Environment environment;
  private final String apiVersion;
  private final String command;
  private final List<String> arguments;
  private final Map<String, String> variables;

  ExecPlugin(Section exec, Server server, Environment environment) {
    exec.warnUnlessKnown(
        "apiVersion",
        "command",
        "args",
        "env",
        "installHint",
        "provideClusterInfo",
        "interactiveMode");
    this.exec = exec;
    this.environment = environment;
    this.apiVersion = exec.required("apiVersion");
    if (!apiVersion.equals(V1) && !apiVersion.equals(V1 + "beta1")) {
      throw exec.fault("apiVersion %s is not supported; use %s".formatted(apiVersion, V1));
    }
    if (!exec.text("interactiveMode").matches("Never|IfAvailable|")) {
      throw exec.fault(
          "interactiveMode must be Never or IfAvailable, as a plugin gets no terminal");
    }
    String named = exec.required("command");
    this.command = isPath(named) ? exec.path("command").toString() : named;
    this.arguments = exec.texts("args");
    this.variables = new HashMap<>(environment.variables());
    for (Section variable : exec.sections("env")) {
      variable.warnUnlessKnown("name", "value");
      variables.put(variable.required("name"), variable.text("value"));
    }
    variables.put("KUBERNETES_EXEC_INFO", Json.write(request(server)));
    if (variables.entrySet().stream()
        .anyMatch(e -> e.getKey().contains("=") || (e.getKey() + e.getValue()).contains("\0"))) {
      throw exec.fault("env holds a name or value that no process can be given");
    }
  }

  private static boolean isPath(String command) {
    return command.contains("/") || command.contains(File.separator);
  }

  private JsonObject request(Server server) {
    JsonObject spec = new JsonObject();
    spec.addProperty("interactive", false);
    if (exec.flag("provideClusterInfo")) {
      JsonObject cluster = server.toJson(server.url());
      cluster.remove("extensions");
      cluster.add("config", server.pluginConfig());
      spec.add("cluster", cluster);
    }
    JsonObject request = new JsonObject();
    request.addProperty("apiVersion", apiVersion);
    request.addProperty("kind", "ExecCredential");
    request.add("spec", spec);
    return request;
  }

  @Override
  public Credential fetch(boolean rejected) {
    String who = exec.place() + ": the plugin " + command;
    List<String> line = new ArrayList<>(arguments);
    line.add(0, locate(who).toString());
    PluginRun run = PluginRun.of(line, variables, environment.renewalLimit(), who);
    try {
      List<Document> documents = Documents.read(run.stdout(), "its output");
      return credential(documents.isEmpty() ? JsonNull.INSTANCE : documents.get(0).value(), who);
    } catch (InvalidInputException e) {
      throw run.fault(who + " printed what is neither JSON nor YAML");
    } catch (ConfigException e) {
      throw run.fault(String.valueOf(e.getMessage()));
    }
  }

  private Path locate(String who) {
    Stream<String> places =
        isPath(command)
            ? Stream.of(command)
            : environment.paths("PATH").stream()
                .filter(Path::isAbsolute)
                .map(folder -> folder + File.separator + command);
    List<String> endings = List.of((";" + environment.variable("PATHEXT")).split(";", -1));
    String hint = exec.has("installHint") ? "\n" + exec.text("installHint").strip() : "";
    return places
        .flatMap(place -> endings.stream().map(ending -> new File(place + ending)))
        .filter(file -> file.isFile() && file.canExecute())
        .findFirst()
        .map(File::toPath)
        .orElseThrow(
            () -> new ConfigException(who + " was not found, or is not executable" + hint));
  }

  private Credential credential(JsonElement answer, String who) {
    if (!Json.text(answer, "kind").equals("ExecCredential")
        || !Json.text(answer, "apiVersion").equals(apiVersion)) {
      throw new ConfigException(who + " did not print an ExecCredential of " + apiVersion);
    }
    JsonElement status = Json.at(answer, "status");
    String token = Json.text(status, "token");
    ClientCertificate certificate =
        ClientCertificate.parse(
            Json.text(status, "clientCertificateData"), Json.text(status, "clientKeyData"), who);
    if (token.isEmpty() && certificate == null) {
      throw new ConfigException(who + " gave neither a token nor a certificate");
    }
    String expiry = Json.text(status, "expirationTimestamp");
    try {
      return new Credential(
          token.isEmpty() ? "" : Credential.bearer(token, who + " gave a token that"),
          certificate,
          expiry.isEmpty() ? Instant.MAX : OffsetDateTime.parse(expiry).toInstant());
    } catch (DateTimeParseException e) {
      throw new ConfigException(who + " gave an expirationTimestamp that is not in RFC 3339");
    }
  }

  @Override
  public JsonObject toJson() {
    JsonObject plugin = exec.copy();
    plugin.addProperty("command", command);
    if (!exec.has("interactiveMode")) {
      plugin.addProperty("interactiveMode", "IfAvailable");
    }
    JsonObject user = new JsonObject();
    user.add("exec", plugin);
    return user;
  }
}
