package io.kubedyn.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.kubedyn.core.internal.json.Json;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      app=shop                 | true
      app == shop , n>2        | true
      app!=shop                | false
      other!=x                 | true
      app in (a, shop),!legacy | true
      app notin (a,shop)       | false
      n<3                      | false
      other                    | false
      app=                     | false
      ' '                      | true
      """)
  void matchesAsTheServerDoes(String selector, boolean matches) {
    assertThat(Selector.parse(selector).matches(Map.of("app", "shop", "n", "3")))
        .isEqualTo(matches);
  }

  @ParameterizedTest
  @ValueSource(strings = {",", "a=b,", "a=b=c", "a in b", "a in (b", "=b", "!", "a>b", "a b"})
  void refusesMalformedSelectors(String selector) {
    assertThatThrownBy(() -> Selector.parse(selector)).isInstanceOf(InvalidInputException.class);
  }

  @Test
  void aValueCannotSmuggleInMoreSelector() {
    assertThatThrownBy(() -> Selector.of("app", "a,b"))
        .hasMessageContaining("label app: value \"a,b\" is not valid");
  }

  @Test
  void readsAWorkloadsSelector() {
    JsonObject selector =
        Json.parse(
                """
        {"matchLabels":{"a":"b"},"matchExpressions":[{"key":"c","operator":"NotIn","values":["e","d"]}]}""")
            .getAsJsonObject();
    assertThat(Selector.fromLabelSelector(selector)).hasToString("a=b,c notin (d,e)");
    assertThatThrownBy(() -> Selector.fromLabelSelector(selector.getAsJsonObject("matchLabels")))
        .isInstanceOf(InvalidInputException.class);
  }

  @Property(seed = "1", tries = 2000)
  void anyTextIsASelectorThatPrintsBackOrARefusal(@ForAll("fragments") List<String> fragments) {
    try {
      Selector selector = Selector.parse(String.join("", fragments));
      assertThat(Selector.parse(selector.toString())).isEqualTo(selector);
    } catch (InvalidInputException e) {
      assertThat(e).hasMessageMatching("(selector part|label) .*");
    }
  }

  @Provide
  Arbitrary<List<String>> fragments() {
    return Arbitraries.of(
            "a", "b", "1", "=", "!", ",", " in ", " notin ", "(", ")", ">", " ", "(a,b)")
        .list()
        .ofMaxSize(6);
  }
}
