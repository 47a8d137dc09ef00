package io.kubedyn.examples.cli;

import static java.util.Objects.requireNonNull;

import io.kubedyn.Kube;
import io.kubedyn.apply.Applier;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.rest.DeleteOutcome;
import io.kubedyn.delete.DeleteException;
import io.kubedyn.delete.DeleteReport;
import io.kubedyn.resource.AllKinds;
import io.kubedyn.resource.Resource;
import io.kubedyn.resource.Resources;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import javax.annotation.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "delete",
    description = "Delete one object, the objects in manifests, or selected objects of all kinds.")
final class DeleteVerb implements Runnable {
  private final Terminal terminal;

  @Spec @Nullable CommandSpec spec;
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin SweepOptions sweep = new SweepOptions();

  @Parameters(arity = "0..2", paramLabel = "TYPE NAME", hideParamSyntax = true)
  List<String> words = new ArrayList<>();

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      converter = FileOptions.NonEmptyPath.class,
      description = "The manifests whose objects are to be deleted. Can be repeated.")
  List<Path> paths = new ArrayList<>();

  @Option(names = "--dry-run", description = "Show what would be deleted, and delete nothing.")
  boolean dryRun;

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      description = "Wait this long until the objects and their dependents are gone.")
  Duration wait = Duration.ZERO;

  @Option(
      names = "--allow-data-loss",
      description = "Do not skip Namespaces, CRDs, PersistentVolumeClaims and PersistentVolumes.")
  boolean allowDataLoss;

  @Option(names = "--follow-annotations", hidden = true)
  boolean followAnnotations;

  @Option(names = "--no-hooks", description = "With -f: skip the delete hooks.")
  boolean noHooks;

  @Option(
      names = "--prune",
      paramLabel = "SET",
      description = "With -f: delete all members of this set, and no other object.")
  @Nullable
  String pruneSet;

  DeleteVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    boolean one = words.size() == 2 && paths.isEmpty() && !sweep.isUsed();
    boolean bundle = words.isEmpty() && !paths.isEmpty() && !sweep.isUsed();
    boolean selection =
        words.isEmpty() && paths.isEmpty() && sweep.allKinds && !sweep.selector.isBlank();
    if (!one && !bundle && !selection) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(),
          "give TYPE NAME, -f PATH, or --all-kinds with a selector");
    }
    if ((noHooks || pruneSet != null) && !bundle) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(), (noHooks ? "--no-hooks" : "--prune") + " needs -f");
    }
    try (Kube kube = cluster.connect(terminal)) {
      if (one && wait.isZero() && !dryRun) {
        Resources kind = kube.resources(words.get(0));
        DeleteOutcome outcome = kind.named(words.get(1)).delete();
        ResourceType type = kind.type();
        terminal.result(
            ObjectRef.of(
                    type.gvk(),
                    type.isNamespaced() ? kube.connection().defaultNamespace() : "",
                    words.get(1))
                + " "
                + outcome.name().toLowerCase(Locale.ROOT));
      } else {
        CtrlC.interrupts(
            () ->
                report(
                    terminal,
                    () ->
                        one ? deleteOne(kube) : bundle ? uninstall(kube) : deleteSelection(kube)));
      }
    }
  }

  private DeleteReport deleteOne(Kube kube) {
    Resource object = kube.resources(words.get(0)).named(words.get(1));
    return (dryRun ? object.dryRun() : object)
        .deleteAndAwait(wait.isZero() ? Duration.ofMinutes(1) : wait);
  }

  private DeleteReport uninstall(Kube kube) {
    FileOptions files = new FileOptions();
    files.paths = paths;
    Applier applier =
        kube.applier().onProgress(event -> terminal.progress("deleting " + event.message()));
    applier =
        pruneSet == null ? applier : applier.prune(kube.connection().defaultNamespace(), pruneSet);
    applier = dryRun ? applier.dryRun() : applier;
    applier = allowDataLoss ? applier.allowDataLoss() : applier;
    applier = noHooks ? applier.withoutHooks() : applier;
    return (wait.isZero() ? applier : applier.timeout(wait)).delete(files.readAtLeastOne(terminal));
  }

  private DeleteReport deleteSelection(Kube kube) {
    AllKinds selected = dryRun ? sweep.of(kube).dryRun() : sweep.of(kube);
    selected = allowDataLoss ? selected.allowDataLoss() : selected;
    return wait.isZero() ? selected.delete() : selected.deleteAndAwait(wait);
  }

  /** Runs a deletion, and prints its report also if it fails. */
  static DeleteReport report(Terminal terminal, Supplier<DeleteReport> deletion) {
    try {
      return print(terminal, deletion.get());
    } catch (DeleteException e) {
      print(terminal, e.report());
      throw e;
    }
  }

  private static DeleteReport print(Terminal terminal, DeleteReport report) {
    report
        .toString()
        .lines()
        .filter(line -> !line.startsWith("warning: "))
        .map(Flags::named)
        .forEach(terminal::result);
    SweepOptions.note(terminal, report.gaps());

    return report;
  }
}
