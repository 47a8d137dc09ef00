package io.kubedyn.discovery;

import java.util.List;

/** What a kind may be called. The singular is empty on old servers. */
record TypeNames(String kind, String plural, String singular, List<String> shortNames) {
  boolean hasFullName(String word) {
    return word.equalsIgnoreCase(plural)
        || word.equalsIgnoreCase(kind)
        || word.equalsIgnoreCase(singular);
  }

  boolean hasShortName(String word) {
    return shortNames.stream().anyMatch(word::equalsIgnoreCase);
  }
}
