package io.kubedyn.benchmarks;

import io.kubedyn.benchmarks.clients.Job;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The work: ConfigMaps with 500 bytes of data each, as files for the contenders. */
record ConfigMaps(List<KubeObject> objects, Path yaml, Path lines) {
  static final String LABEL = "app=bench";

  static ConfigMaps write(int count, Path folder) throws IOException {
    Random random = new Random(count);
    List<KubeObject> objects = IntStream.range(0, count).mapToObj(i -> one(i, random)).toList();
    return new ConfigMaps(
        objects,
        Files.writeString(folder.resolve(count + ".yaml"), Manifests.toYaml(objects)),
        Files.write(
            folder.resolve(count + ".lines"),
            objects.stream().map(object -> object.name() + " " + object.toJson()).toList()));
  }

  int count() {
    return objects.size();
  }

  Job applyJob(Contender contender, Path kubeconfig, String namespace) {
    return new Job(
        Job.Verb.APPLY,
        kubeconfig,
        namespace,
        (contender == Contender.FLOOR ? lines : yaml).toString());
  }

  static KubeObject one(int number, Random random) {
    byte[] bytes = new byte[250];
    random.nextBytes(bytes);
    return KubeObject.of("v1", "ConfigMap", "map-" + number)
        .withLabel("app", "bench")
        .with("data.state", "new")
        .with("data.payload", HexFormat.of().formatHex(bytes));
  }
}
