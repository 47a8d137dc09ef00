package io.kubedyn.model;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One version of a generated bundle. */
record Version(int number, List<Item> items, Flaw flaw) {
  /** Why it fails. */
  enum Flaw {
    NONE,
    FIRST_HOOK,
    INVALID_MEMBER,
    /** Only for a workload that exists, so that a rollback leaves nothing that is stuck. */
    STUCK_WORKLOAD,
    LAST_HOOK
  }

  static final String FAILING = "failing";
  static final String INVALID = "invalid";

  List<Item> members() {
    return items.stream().filter(item -> item.events().isEmpty()).toList();
  }

  /** The hooks of some events, in the order in which they begin. */
  List<Item> hooks(String... events) {
    return Stream.concat(items.stream(), failingHook().stream())
        .filter(item -> !Collections.disjoint(item.events(), List.of(events)))
        .sorted(Comparator.comparingInt(Item::weight))
        .toList();
  }

  Version with(Flaw other) {
    return new Version(number, items, other);
  }

  /** {@code stuck} names the workloads that the flaw may break. */
  List<KubeObject> render(String namespace, Set<String> stuck) {
    List<KubeObject> objects = new ArrayList<>();
    items.forEach(
        item ->
            objects.add(
                item.render(
                    namespace,
                    number,
                    flaw == Flaw.STUCK_WORKLOAD && stuck.contains(item.name())
                        ? "missing"
                        : "app")));
    failingHook().ifPresent(hook -> objects.add(hook.render(namespace, number, "fail")));
    if (flaw == Flaw.INVALID_MEMBER) {
      objects.add(KubeObject.of("apps/v1", "Deployment", INVALID));
    }
    return objects;
  }

  private Optional<Item> failingHook() {
    return flaw != Flaw.FIRST_HOOK && flaw != Flaw.LAST_HOOK
        ? Optional.empty()
        : Optional.of(
            new Item(
                Item.Kind.JOB,
                FAILING,
                Map.of(
                    "helm.sh/hook",
                    flaw == Flaw.FIRST_HOOK
                        ? "pre-install,pre-upgrade"
                        : "post-install,post-upgrade")));
  }

  /** Writes it as a chart, and returns the folder. */
  Path toChart(Path folder, String namespace) {
    try {
      Files.writeString(
          Files.createDirectories(folder.resolve("templates")).resolve("all.yaml"),
          Manifests.toYaml(render(namespace, Set.of())));
      Files.writeString(
          folder.resolve("Chart.yaml"),
          "{apiVersion: v2, name: chart, version: %d.0.0}".formatted(number));
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
