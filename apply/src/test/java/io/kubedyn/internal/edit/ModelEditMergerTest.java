package io.kubedyn.internal.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ModelMapper;
import io.kubedyn.core.internal.json.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelEditMergerTest {
  /** The model never sees x. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {'a':'1000m','b':1,'x':1}                | {'a':'1','b':1}            | {'a':'1','b':2}             | {'a':'1000m','b':2,'x':1}
      {'a':{'b':1,'x':1}}                      | {'a':{'b':1}}              | {}                          | {}
      [{'name':'a','v':1,'x':1}]               | [{'name':'a','v':1}]       | [{'name':'b','v':1}]        | [{'name':'b','v':1,'x':1}]
      [{'name':'a','v':'1000m'}]               | [{'name':'a','v':'1'}]     | [{'name':'b','v':2}]        | [{'name':'b','v':2}]
      ['b','a']                                | ['a','b']                  | ['a']                       | ['a']
      [{'name':'a','x':1}]                     | [{'name':'a'}]             | [{'name':'b'},{'name':'a'}] | [{'name':'b'},{'name':'a','x':1}]
      [{'port':1,'x':1},{'port':2,'x':2}]      | [{'port':1},{'port':2}]    | [{'port':1},{'port':3}]     | [{'port':1,'x':1},{'port':3,'x':2}]
      [{'type':1,'n':1,'x':1},{'type':1,'n':2,'x':2}] | [{'type':1,'n':1},{'type':1,'n':2}] | [{'type':1,'n':2,'v':3}] | [{'type':1,'n':2,'v':3,'x':2}]
      [{'name':1,'mountPath':1,'x':1}]         | [{'name':1,'mountPath':1}] | [{'name':1,'mountPath':2,'v':3}] | [{'name':1,'mountPath':2,'v':3,'x':1}]
      """,
      quoteCharacter = '"')
  void carriesOverOnlyTheEdit(String live, String before, String after, String expected) {
    assertThat(ModelEditMerger.onto(json(live), json(before), json(after), json(after), ""))
        .isEqualTo(json(expected));
  }

  /** Each element has its position in x. The last column is the x of each element afterwards. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      host=a                    | host=b                    | 0
      type=a type=b             | type=b type=b             | 0 1
      v=1 v=2                   | v=2 v=2                   | 0 1
      v=1 v=1 v=2               | v=2 v=1 v=2               | 0 1 2
      v=1 v=2                   | v=3 v=4                   | 0 1
      p=1,v=1 p=2,v=2           | p=1,v=2 p=2,v=1           | 0 1
      name=a,v=1 name=b,v=2     | name=a,v=2 name=b,v=1     | 0 1
      name=a,type=1 name=b,type=2 | name=a,type=2 name=b,type=1 | 0 1
      name=a name=b             | name=b name=a             | 1 0
      name=a,v=1 name=b,v=2     | name=b,v=3 name=a,v=1     | 1 0
      name=a,v=1 name=b,v=2     | name=b,v=1                | 1
      name=a,v=1 name=b,v=2     | name=b,v=2 name=c,v=3     | 1 new
      name=a,path=1 name=a,path=2 | name=a,path=2 name=a,path=1 | 1 0
      v=1 v=2 v=3               | v=1 v=3                   | 0 2
      v=1 v=1 v=2               | v=1 v=1                   | 0 1
      v=1                       | v=1 v=1                   | 0 new
      v=1                       | v=2 v=1                   | new 0
      p=1,v=1                   | p=1,v=2 p=2,v=3           | 0 new
      """)
  void unknownFieldsStayWithTheirElement(String before, String after, String origins) {
    JsonArray expected = list(after);
    String[] xs = origins.split(" ", -1);
    for (int i = 0; i < xs.length; i++) {
      if (!xs[i].equals("new")) {
        expected.get(i).getAsJsonObject().addProperty("x", xs[i]);
      }
    }

    assertThat(merge(numbered(before), before, after)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      v=1 v=2               | v=2 v=1
      v=1 v=2               | v=2 v=3
      v=1 v=2               | v=2 v=1 v=3
      v=1 v=2               | v=2 v=2 v=3
      v=1 v=2               | v=3
      v=1 v=1               | v=1
      v=1                   | v=2 v=3
      p=1,v=1 p=2,v=2       | p=2,v=3 p=1,v=4
      name=a,v=1            | name=b,v=2
      name=a                | name=b name=c
      name=a,v=1 name=b,v=2 | name=b,v=2 name=c,v=1
      type=a,v=1 type=b,v=2 | type=b,v=1 type=a,v=2
      """)
  void anUnclearOriginIsRefusedOnlyIfUnknownFieldsAreAtStake(String before, String after) {
    assertThatThrownBy(() -> merge(numbered(before), before, after))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith("items[0] has fields that the model lacks");
    assertThat(merge(list(before), before, after)).isEqualTo(list(after));
  }

  @ParameterizedTest
  @CsvSource({"v=1 v=1, v=1", "v=1 v=2, v=2 v=1"})
  void aListThatTheModelMergedOrShuffledIsRefused(String live, String before) {
    assertThatThrownBy(() -> merge(numbered(live), before, before + " v=3"))
        .hasMessageContaining("Declare it as a List");
  }

  record Rule(int weight, boolean on, Boolean boxed) {}

  record Route(List<Rule> rules) {}

  @Test
  void aRefusalNamesTheObjectAndTheElement() {
    KubeObject live =
        KubeObject.of("a.io/v1", "Route", "r").with("rules", numbered("weight=1 weight=1"));

    assertThatThrownBy(() -> edit(live, new Rule(1, false, null)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("Route r", "rules[0]");
  }

  @Test
  void anEditCanSetAnAbsentValueToFalseOrZero() {
    KubeObject live = KubeObject.of("a.io/v1", "Route", "r").with("rules", List.of(Map.of()));

    assertThat(edit(live, new Rule(0, false, false)))
        .isEqualTo(
            live.with("rules[0].boxed", false)
                .with("rules[0].weight", 0)
                .with("rules[0].on", false));
    assertThat(Edits.throughModel(live, ModelMapper.standard(), Route.class, route -> route))
        .isEqualTo(live);
  }

  private static KubeObject edit(KubeObject live, Rule only) {
    return Edits.throughModel(
        live, ModelMapper.standard(), Route.class, route -> new Route(List.of(only)));
  }

  private static JsonElement merge(JsonArray live, String before, String after) {
    return ModelEditMerger.onto(live, list(before), list(after), list(after), "items");
  }

  private static JsonArray numbered(String elements) {
    JsonArray list = list(elements);
    for (int i = 0; i < list.size(); i++) {
      list.get(i).getAsJsonObject().addProperty("x", String.valueOf(i));
    }
    return list;
  }

  private static JsonArray list(String elements) {
    return json("[{" + elements.replaceAll("(\\w+)=(\\w+)", "'$1':'$2'").replace(" ", "},{") + "}]")
        .getAsJsonArray();
  }

  private static JsonElement json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }
}
