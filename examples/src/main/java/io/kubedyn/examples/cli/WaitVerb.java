package io.kubedyn.examples.cli;

import io.kubedyn.Kube;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.WaitReport;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(name = "wait", description = "Wait for an object to meet a condition.")
final class WaitVerb implements Runnable {
  private final Terminal terminal;

  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Parameters(index = "0", paramLabel = "TYPE", description = "The resource type, such as deploy.")
  String type = "";

  @Parameters(index = "1", paramLabel = "NAME")
  String name = "";

  @Option(
      names = "--for",
      required = true,
      paramLabel = "WHAT",
      converter = ConditionText.class,
      description =
          "What to wait for: ready, create, delete, condition=TYPE[=VALUE] or jsonpath=PATH[=VALUE].")
  Condition condition = Conditions.ready();

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long to wait, such as 30s (the default) or 5m. 0 checks once.")
  Duration timeout = Duration.ofSeconds(30);

  WaitVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    try (Kube kube = cluster.connect(terminal)) {
      ResourceType resolved = kube.mapper().resolve(type);
      ObjectRef ref =
          ObjectRef.of(
              resolved.gvk(),
              resolved.isNamespaced() ? kube.connection().defaultNamespace() : "",
              name);
      WaitReport report =
          kube.waiter()
              .onProgress(event -> terminal.progress(event.observation().toString()))
              .awaitAll(Map.of(ref, condition), timeout);
      terminal.result(report.toString());
    }
  }

  static final class ConditionText implements ITypeConverter<Condition> {
    @Override
    public Condition convert(String text) {
      String[] parts = text.split("=", 2);
      String argument = parts.length == 2 ? parts[1] : "";
      String[] status = argument.split("=", 2);
      try {
        return switch (parts[0].toLowerCase(Locale.ROOT) + (argument.isEmpty() ? "" : "=")) {
          case "ready" -> Conditions.ready();
          case "create" -> Conditions.exists();
          case "delete" -> Conditions.deleted();
          case "condition=" ->
              Conditions.status(status[0], status.length == 2 ? status[1] : "True");
          case "jsonpath=" -> Conditions.jsonPath(argument);
          default ->
              throw new TypeConversionException(
                  "'"
                      + text
                      + "' is none of ready, create, delete, condition=TYPE[=VALUE] and jsonpath=PATH[=VALUE]");
        };
      } catch (InvalidInputException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
