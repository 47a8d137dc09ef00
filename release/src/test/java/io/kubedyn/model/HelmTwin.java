package io.kubedyn.model;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import io.kubedyn.testkit.internal.Helm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Has Helm 4 take the same steps in a namespace of its own. */
final class HelmTwin {
  private final World world;
  private final Path folder;

  HelmTwin(World world, Path folder) {
    this.world = world;
    this.folder = folder.resolve(world.namespace);
  }

  /** {@code ours} is what kubedyn has left after the same step. */
  void follow(Move move, Map<String, KubeObject> ours) {
    if (move instanceof Move.Deploy deploy) {
      List<String> command =
          new ArrayList<>(
              List.of(
                  "upgrade",
                  "--install",
                  "a",
                  deploy.version().toChart(folder, world.namespace).toString()));
      if (deploy.rollsBack()) {
        command.add("--rollback-on-failure");
      }
      Helm.Result result = world.helm(Helm.version4(), command);
      assertThat(result.succeeded())
          .as(result.output())
          .isEqualTo(deploy.version().flaw() == Version.Flaw.NONE);
    } else {
      Helm.Result result =
          world.helm(Helm.version4(), List.of("uninstall", "a", "--ignore-not-found"));
      assertThat(result.succeeded()).as(result.output()).isTrue();
    }
    assertThat(comparable(ours))
        .as("what kubedyn and Helm leave")
        .isEqualTo(comparable(world.snapshot()));
  }

  /**
   * Without each tool's own records, and without claims, which only Helm deletes. Helm's rollback
   * does not restore a kept object that the former revision lacks.
   */
  private static Map<String, String> comparable(Map<String, KubeObject> objects) {
    return objects.values().stream()
        .filter(
            object ->
                object.labels().containsKey(Item.VERSION)
                    && !object.name().startsWith("sh.helm.")
                    && !object.kind().equals("PersistentVolumeClaim"))
        .collect(
            toMap(
                KubeObject::name,
                object -> Held.of(object, "").isKept() ? "kept" : Held.of(object, "").content()));
  }
}
