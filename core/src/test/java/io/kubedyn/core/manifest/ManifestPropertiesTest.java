package io.kubedyn.core.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class ManifestPropertiesTest {
  @Provide
  Arbitrary<KubeObject> objects() {
    return Arbitraries.randomValue(Samples::awkwardObject);
  }

  @Provide
  Arbitrary<String> splices() {
    return Samples.awkwardStrings();
  }

  @Provide
  Arbitrary<String> files() {
    return Arbitraries.of("values.yaml", "blanks.yaml", "stream.yaml", "joined.json");
  }

  @Property(seed = "1", tries = 1000)
  void whatIsWrittenReadsBackTheSame(@ForAll("objects") KubeObject object) {
    String yaml = Manifests.toYaml(List.of(object, object));

    assertThat(Samples.read(yaml.getBytes(UTF_8))).as(yaml).containsExactly(object, object);
    assertThat(Manifests.parse(object.toJson())).containsExactly(object);
  }

  @Property(seed = "2", tries = 3000)
  void aDamagedFileIsReadOrRefusedWithALine(
      @ForAll("files") String file,
      @ForAll long seed,
      @ForAll("splices") String splice,
      @ForAll @IntRange(max = 8) int cut)
      throws IOException {
    byte[] original;
    try (InputStream stream = getClass().getResourceAsStream("agreed/" + file)) {
      original = stream.readAllBytes();
    }
    Random random = new Random(seed);
    int at = random.nextInt(original.length - cut);
    ByteArrayOutputStream damaged = new ByteArrayOutputStream();
    damaged.write(original, 0, at);
    damaged.write(splice.getBytes(UTF_8));
    if (random.nextInt(5) > 0) {
      damaged.write(original, at + cut, original.length - at - cut);
    }

    try {
      List<KubeObject> objects = Samples.read(damaged.toByteArray());
      assertThat(Manifests.parse(Manifests.toYaml(objects))).isEqualTo(objects);
    } catch (ManifestException refusal) {
      assertThat(refusal).hasMessageMatching("app.yaml:[1-9]\\d*: .+").hasNoCause();
    }
  }
}
