package io.kubedyn;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Small Helm charts for tests. */
public final class Charts {
  private Charts() {}

  /** Writes a chart that renders to these objects, and returns its folder. */
  public static String of(Path folder, List<KubeObject> objects) {
    try {
      Files.writeString(
          Files.createDirectories(folder.resolve("templates")).resolve("all.yaml"),
          Manifests.toYaml(objects));
      Files.writeString(
          folder.resolve("Chart.yaml"), "{apiVersion: v2, name: chart, version: 1.0.0}");
      return folder.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
