package io.kubedyn.core.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.KubeObject;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Manifests for the tests of this package. */
final class Samples {
  /** Four lines, so that what follows is on line 5. */
  static final String HEAD = "apiVersion: v1\nkind: Sample\nmetadata:\n  name: sample\n";

  /** Files on which kubectl and this library must agree. */
  static final String AGREED = "io/kubedyn/core/manifest/agreed";

  private static final List<String> PIECES =
      List.of(
          "a",
          "b",
          "y",
          "no",
          "null",
          "~",
          "0",
          "1",
          "0x",
          "0o",
          "0b",
          "e",
          "_",
          ".",
          ".inf",
          "+",
          "-",
          "- ",
          "---",
          "...",
          ":",
          ": ",
          " ",
          "  ",
          "\t",
          "\n",
          "\n",
          "\n",
          "\r",
          "#",
          " #",
          "'",
          "\"",
          "\\",
          "[",
          "]",
          "{",
          "}",
          "{{",
          ",",
          "?",
          "|",
          ">",
          "&a",
          "*a",
          "!",
          "!!",
          "%",
          "@",
          "`",
          "<<",
          "=",
          "2031-05-06",
          "é",
          "🚀",
          "\0",
          "\u007F",
          "\u0085",
          "\u00A0",
          "\u2028",
          "\u2029",
          "\uFEFF",
          "\uFFFE");

  private Samples() {}

  static String named(String name) {
    return HEAD.replace("sample", name);
  }

  static List<KubeObject> read(byte[] content) {
    return Manifests.read(new ByteArrayInputStream(content), "app.yaml");
  }

  static ManifestException faultIn(String text) {
    return catchThrowableOfType(ManifestException.class, () -> read(text.getBytes(UTF_8)));
  }

  /** Short strings made of whatever means something in YAML. */
  static Arbitrary<String> awkwardStrings() {
    return Arbitraries.randomValue(Samples::awkwardString);
  }

  static KubeObject awkwardObject(Random random) {
    return KubeObject.of("v1", "Sample", "sample").with("spec", awkwardValue(random, 3));
  }

  private static String awkwardString(Random random) {
    return random
        .ints(random.nextInt(6), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(joining());
  }

  private static JsonElement awkwardValue(Random random, int depth) {
    if (depth > 0 && random.nextInt(4) > 0) {
      JsonObject mapping = new JsonObject();
      JsonArray list = new JsonArray();
      for (int i = random.nextInt(5); i > 0; i--) {
        JsonElement child = awkwardValue(random, depth - 1);
        mapping.add(awkwardString(random), child);
        list.add(child);
      }
      return random.nextBoolean() ? mapping : list;
    }
    return switch (random.nextInt(12)) {
      case 0 -> JsonNull.INSTANCE;
      case 1 -> new JsonPrimitive(random.nextBoolean());
      case 2 -> new JsonPrimitive(random.nextLong());
      case 3 ->
          new JsonPrimitive(new BigDecimal(random.nextInt() + "e" + (random.nextInt(80) - 40)));
      default -> new JsonPrimitive(awkwardString(random));
    };
  }
}
