package io.kubedyn.examples.cli;

import io.kubedyn.core.KubeException;
import io.kubedyn.testkit.ControlPlaneException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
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
    System.exit(run(terminal, args));
  }

  static int run(Terminal terminal, String... args) {
    StringWriter help = new StringWriter();
    int exitCode =
        new CommandLine(new Main())
            .addSubcommand(new DemoVerb(terminal))
            .addSubcommand(new ReadVerb(terminal))
            .addSubcommand(new StatusVerb(terminal))
            .addSubcommand(new ResolveVerb(terminal))
            .addSubcommand(new ApplyVerb(terminal))
            .addSubcommand(new DiffVerb(terminal))
            .addSubcommand(new GetVerb(terminal))
            .addSubcommand(new WaitVerb(terminal))
            .addSubcommand(new DeleteVerb(terminal))
            .addSubcommand(new LogsVerb(terminal))
            .addSubcommand(new RestartVerb(terminal))
            .addSubcommand(new DrainVerb(terminal))
            .addSubcommand(
                new CommandLine(new ReleaseVerb(terminal))
                    .addSubcommand(new ReleaseDeployVerb(terminal)))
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
