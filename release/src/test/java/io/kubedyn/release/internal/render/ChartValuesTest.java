package io.kubedyn.release.internal.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChartValuesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      a.b=1,c=x | {"a":{"b":1},"c":"x"}
      a=true,b=null,c=007,d=1.5,e= | {"a":true,"b":null,"c":"007","d":"1.5","e":""}
      a=9223372036854775807,b=9223372036854775808,c=+5,d=- | {"a":9223372036854775807,"b":"9223372036854775808","c":5,"d":"-"}
      a={,x\\,y,,2},b={} | {"a":["","x,y","",2],"b":[""]}
      a={x,2} | {"a":["x",2]}
      a[1].b=x=y | {"a":[null,{"b":"x=y"}]}
      a\\.b=x\\,y | {"a.b":"x,y"}
      """)
  void readsSetAsHelmDoes(String text, String json) {
    assertThat(Json.write(ChartValues.merge(List.of(), ChartValues.parse(text)))).isEqualTo(json);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "secret", "a=1,secret", "=secret", "a[99999]=secret"})
  void refusesWithoutQuoting(String text) {
    assertThatThrownBy(() -> ChartValues.parse(text))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageNotContaining("secret");
  }

  @Test
  void filesAreMergedAndThenSetOver(@TempDir Path folder) throws IOException {
    Path first =
        Files.writeString(
            folder.resolve("1"), "\ufeffa: {x: 1, z: 1}\r\nlist: [{k: 1}, {k: 2}]\r\n");
    Path second = Files.writeString(folder.resolve("2"), "# Only z.\na: {z: 2}\n---\n");

    assertThat(
            Json.write(ChartValues.merge(List.of(first, second), ChartValues.parse("list[1].k=3"))))
        .isEqualTo("{\"a\":{\"x\":1,\"z\":2},\"list\":[{\"k\":1},{\"k\":3}]}");
  }
}
