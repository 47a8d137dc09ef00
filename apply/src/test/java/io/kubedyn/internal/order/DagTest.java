package io.kubedyn.internal.order;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import javax.annotation.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DagTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a b c          | a=0, b=0, c=0      |
      a:b b:c c      | a=2, b=1, c=0      |
      a:bc b:c c d:a | a=2, b=1, c=0, d=3 |
      a:x            | a=0                |
      a:a b          | b=0                | a a
      d:a a:b b:a c  | c=0                | a b a
      """)
  void findsDepthsAndCycles(String edges, String depths, @Nullable String cycle) {
    Dag<String> graph = graph(edges);

    assertThat(new TreeMap<>(graph.depths(node -> 0))).hasToString("{" + depths + "}");
    assertThat(String.join(" ", graph.cycle())).isEqualTo(cycle == null ? "" : cycle);
  }

  @Test
  void aNodeIsDueWhenItsLastNeedFinishes() {
    Dag<String>.Walk walk = graph("a:bc b c").walk();

    assertThat(walk.first()).containsExactly("b", "c");
    assertThat(walk.finish("c")).isEmpty();
    assertThat(walk.finish("b")).containsExactly("a");
  }

  @Test
  void aFloorRaisesWhatDependsOnTheNode() {
    assertThat(graph("a:b b").depths(node -> node.equals("b") ? 5 : 0))
        .isEqualTo(Map.of("a", 6, "b", 5));
  }

  @Test
  void aLongChainNeedsNoDeepStack() {
    Dag<Integer> chain =
        new Dag<>(IntStream.range(0, 100_000).boxed().toList(), node -> List.of(node + 1));

    assertThat(chain.depths(node -> 0).get(0)).isEqualTo(99_999);
  }

  /** From words such as {@code a:bc}, which says that a needs b and c. */
  private static Dag<String> graph(String edges) {
    Map<String, List<String>> needs = new LinkedHashMap<>();
    for (String word : edges.split(" +", -1)) {
      needs.put(word.substring(0, 1), word.chars().skip(2).mapToObj(Character::toString).toList());
    }
    return new Dag<>(needs.keySet(), needs::get);
  }
}
