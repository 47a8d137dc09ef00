package io.kubedyn.delete.internal.owners;

import static io.kubedyn.Fixtures.ownedBy;
import static io.kubedyn.Fixtures.stored;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnerIndexTest {
  /** Each object is written as its name, a colon and its owners. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a chain, nearest first     | c:b b:a       | a   |   | b c
      another living owner keeps | b:a,x c:b     | a   | x |
      a dead owner does not      | b:a,x         | a   |   | b
      both owners go             | c:a,b         | a b | a b | c
      a diamond                  | b:a c:a d:b,c | a   | b c | b c d
      a cycle ends               | b:a,c c:b     | a   |   | b c
      strangers stay             | y:x           | a   | x |
      """)
  void findsWhatGoesWithItsOwners(
      String name, String objects, String going, String living, String doomed) {
    OwnerIndex graph = new OwnerIndex(words(objects).stream().map(OwnerIndexTest::parse).toList());

    assertThat(
            graph
                .doomedBy(words(going), (dependent, owner) -> words(living).contains(owner.uid()))
                .keySet())
        .containsExactlyElementsOf(words(doomed));
  }

  private static KubeObject parse(String text) {
    String[] names = text.split("[:,]", -1);
    return ownedBy(
        stored("v1", "Pod", names[0]),
        Stream.of(names)
            .skip(1)
            .map(owner -> stored("v1", "Pod", owner))
            .toArray(KubeObject[]::new));
  }

  private static List<String> words(String text) {
    return text == null ? List.of() : List.of(text.split(" ", -1));
  }
}
