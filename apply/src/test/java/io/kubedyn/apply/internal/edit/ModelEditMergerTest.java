package io.kubedyn.apply.internal.edit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import io.kubedyn.core.internal.json.Json;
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
      [{'name':'a','v':1,'x':1}]               | [{'name':'a','v':1}]       | [{'name':'b','v':2}]        | [{'name':'b','v':2}]
      [{'name':'a','x':1}]                     | [{'name':'a'}]             | [{'name':'b'},{'name':'a'}] | [{'name':'b'},{'name':'a','x':1}]
      [{'port':1,'x':1},{'port':2,'x':2}]      | [{'port':1},{'port':2}]    | [{'port':1},{'port':3}]     | [{'port':1,'x':1},{'port':3,'x':2}]
      [{'type':1,'n':1,'x':1},{'type':1,'n':2,'x':2}] | [{'type':1,'n':1},{'type':1,'n':2}] | [{'type':1,'n':2,'v':3}] | [{'type':1,'n':2,'v':3,'x':2}]
      [{'name':1,'mountPath':1,'x':1}]         | [{'name':1,'mountPath':1}] | [{'name':1,'mountPath':2,'v':3}] | [{'name':1,'mountPath':2,'v':3,'x':1}]
      """,
      quoteCharacter = '"')
  void carriesOverOnlyTheEdit(String live, String before, String after, String expected) {
    assertThat(ModelEditMerger.onto(json(live), json(before), json(after), json(after)))
        .isEqualTo(json(expected));
  }

  private static JsonElement json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }
}
