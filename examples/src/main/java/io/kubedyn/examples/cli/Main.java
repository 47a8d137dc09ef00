package io.kubedyn.examples.cli;

import io.kubedyn.core.KubeException;
import io.kubedyn.testkit.ControlPlaneException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the verb, and turns its outcome into an exit code. */
@Command(
    name = "kubedyn",
    description = "Operates on any Kubernetes resource.",
    synopsisSubcommandLabel = "VERB",
    commandListHeading = "%nVerbs:%n")
public final class Main {

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  public static void main(String[] args) {
    Terminal terminal =
        new Terminal(
            System.in,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            Boolean.getBoolean("kubedyn.terminal"));
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> terminal.error(describe(failure)));
    int exitCode = run(terminal, args);
    ClassArchive.finish(
        exitCode == 0 && Collections.disjoint(List.of(args), List.of("-h", "--help")));
    System.exit(exitCode);
  }

  static int run(Terminal terminal, String... args) {
    StringWriter help = new StringWriter();
    CommandLine commands = new CommandLine(new Main());
    Map<String, Supplier<Object>> verbs = verbs(terminal);
    // Reading a verb's annotations takes longer than many a request.
    (args.length > 0 && verbs.containsKey(args[0]) ? List.of(verbs.get(args[0])) : verbs.values())
        .forEach(verb -> commands.addSubcommand(verb.get()));
    int exitCode =
        commands
            .registerConverter(Duration.class, new DurationText())
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF))
            .setOut(new PrintWriter(help))
            .setParameterExceptionHandler((mistake, unused) -> wrongUsage(terminal, mistake))
            .setExecutionExceptionHandler(
                (failure, verb, parsed) -> {
                  terminal.error(describe(failure));
                  return verb.getCommandSpec().exitCodeOnExecutionException();
                })
            .execute(args);
    help.toString().lines().forEach(terminal::result);
    return terminal.lostResults() ? failed(terminal, "cannot write to standard output") : exitCode;
  }

  private static Map<String, Supplier<Object>> verbs(Terminal terminal) {
    Map<String, Supplier<Object>> verbs = new LinkedHashMap<>();
    verbs.put("demo", () -> new DemoVerb(terminal));
    verbs.put("read", () -> new ReadVerb(terminal));
    verbs.put("status", () -> new StatusVerb(terminal));
    verbs.put("resolve", () -> new ResolveVerb(terminal));
    verbs.put("apply", () -> new ApplyVerb(terminal));
    verbs.put("diff", () -> new DiffVerb(terminal));
    verbs.put("get", () -> new GetVerb(terminal));
    verbs.put("wait", () -> new WaitVerb(terminal));
    verbs.put("delete", () -> new DeleteVerb(terminal));
    verbs.put("logs", () -> new LogsVerb(terminal));
    verbs.put("restart", () -> new RestartVerb(terminal));
    verbs.put("drain", () -> new DrainVerb(terminal));
    verbs.put(
        "release",
        () ->
            new CommandLine(new ReleaseVerb(terminal))
                .addSubcommand(new ReleaseDeployVerb(terminal)));
    return verbs;
  }

  private static int wrongUsage(Terminal terminal, ParameterException mistake) {
    terminal.error(describe(mistake));
    if (mistake instanceof UnmatchedArgumentException unmatched
        && !unmatched.getSuggestions().isEmpty()) {
      terminal.note("Did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?");
    }
    mistake.getCommandLine().getUsageMessage(Ansi.OFF).lines().forEach(terminal::note);
    return ExitCode.USAGE;
  }

  private static int failed(Terminal terminal, String why) {
    terminal.error(why);
    return ExitCode.SOFTWARE;
  }

  private static String describe(Throwable failure) {
    boolean writtenForUsers =
        failure instanceof KubeException
            || failure instanceof ControlPlaneException
            || failure instanceof ParameterException;
    return writtenForUsers ? String.valueOf(failure.getMessage()) : "unexpected " + failure;
  }
}
