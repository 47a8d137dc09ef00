package io.kubedyn.examples.cli;

import static java.util.Objects.requireNonNull;

import io.kubedyn.Kube;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.resource.Resources;
import io.kubedyn.sweep.SweepResult;
import io.kubedyn.wait.readiness.Readiness;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "get", description = "List objects of one kind, or of all kinds.")
final class GetVerb implements Runnable {
  enum Format {
    TABLE,
    JSON,
    NAME
  }

  private final Terminal terminal;

  @Spec @Nullable CommandSpec spec;
  @Mixin ClusterOptions cluster = new ClusterOptions();
  @Mixin SweepOptions sweep = new SweepOptions();

  @Parameters(arity = "0..2", paramLabel = "TYPE [NAME]", hideParamSyntax = true)
  List<String> words = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "The output format: table (the default), json or name.")
  Format format = Format.TABLE;

  GetVerb(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (sweep.allKinds != words.isEmpty() || (words.size() == 2 && sweep.isUsed())) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(),
          "give TYPE NAME, TYPE [-l SELECTOR] [-A], or --all-kinds [-l SELECTOR] [-A]");
    }
    try (Kube kube = cluster.connect(terminal)) {
      Stream<KubeObject> objects = read(kube);
      switch (format) {
        case JSON -> objects.forEach(object -> terminal.result(object.toJson()));
        case NAME ->
            objects.forEach(
                object ->
                    terminal.result(
                        object.gvk().groupKind().toLowerCase(Locale.ROOT) + "/" + object.name()));
        case TABLE -> {
          List<KubeObject> all = objects.toList();
          new Table(terminal).print(all, Readiness.standard().withCrds(crdsOf(all, kube)));
        }
      }
    }
  }

  /** One read for each kind that may have a CRD, whose group must have a dot. */
  private static List<KubeObject> crdsOf(List<KubeObject> objects, Kube kube) {
    List<KubeObject> crds = new ArrayList<>();
    for (GroupVersionKind kind :
        objects.stream()
            .map(KubeObject::gvk)
            .filter(gvk -> gvk.group().contains("."))
            .distinct()
            .toList()) {
      try {
        kube.resources("customresourcedefinitions.apiextensions.k8s.io")
            .named(kube.resources(kind).type().groupResource())
            .get()
            .ifPresent(crds::add);
      } catch (ForbiddenException | KindNotServedException e) {
        // As in a wait, the status alone decides.
      }
    }
    return crds;
  }

  private Stream<KubeObject> read(Kube kube) {
    if (sweep.allKinds) {
      SweepResult result =
          (format == Format.NAME ? sweep.of(kube).metadataOnly() : sweep.of(kube)).list();
      SweepOptions.note(terminal, result.gaps());
      return result.objects().stream();
    }
    Resources kind = kube.resources(words.get(0));
    if (words.size() == 2) {
      return Stream.of(
          kind.named(words.get(1))
              .get()
              .orElseThrow(
                  () ->
                      new KubeException(
                          kind.type().groupResource() + " \"" + words.get(1) + "\" not found")));
    }
    return (sweep.allNamespaces ? kind.inAllNamespaces() : kind).selecting(sweep.selector).stream();
  }
}
