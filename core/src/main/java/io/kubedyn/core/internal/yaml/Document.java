package io.kubedyn.core.internal.yaml;

import com.google.gson.JsonElement;
import java.util.Map;

/**
 * One YAML or JSON document.
 *
 * @param line where its content begins, counting from 1
 * @param itemLines where the mappings under any key {@code items} begin, by identity
 */
public record Document(JsonElement value, int line, Map<JsonElement, Integer> itemLines) {
  /** Where an item of a list begins, or else the given line. */
  public int lineOf(JsonElement item, int otherwise) {
    return itemLines.getOrDefault(item, otherwise);
  }

  /** Shows no content, which may be a Secret or a kubeconfig. */
  @Override
  public String toString() {
    return "the document at line " + line;
  }
}
