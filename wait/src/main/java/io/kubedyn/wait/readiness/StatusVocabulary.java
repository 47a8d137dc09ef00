package io.kubedyn.wait.readiness;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What a phase, a reason or a condition's type says, judged by its English words. */
enum StatusVocabulary {
  GOOD,
  /** On its way. */
  BUSY,
  /** Not well, though it may mend. */
  UNWELL,
  FAILED,
  NEUTRAL;

  private static final Pattern WORD = Pattern.compile("[A-Z]+(?![a-z])|[A-Z]?[a-z]+");
  private static final Set<String> NEGATIONS =
      Set.of("no", "non", "not", "out", "partial", "partially", "without");

  /** What follows these is the goal, not the state: WaitingForPodsReady. */
  private static final Set<String> GOALS = Set.of("for", "to", "until");

  private static final Map<String, StatusVocabulary> VOCABULARY =
      Map.of(
              GOOD,
              """
      accepted active admitted applied approved attached available bootstrapped bound complete
      completed compliant configured connected created deployed done established finished green
      health healthy initialized installed issued ok online operational passed programmed
      provisioned reachable ready reconciled registered released resolved running satisfied
      scheduled serving stable started succeeded success successful sync synced synchronized valid
      validated verified""",
              BUSY,
              """
      applying attaching awaiting binding bootstrapping building cloning configuring connecting
      creating deleting deploying draining importing init initialising initializing inprogress
      installing issuing launching migrating modifying pending preparing processing progress
      progressing provisioning queued reconciling recovering resizing restarting restoring retrying
      rolling scaling scheduling starting stopping submitted syncing terminating updating upgrading
      validating waiting""",
              UNWELL,
              """
      backoff blocked conflict conflicted crash critical degraded disconnected down expired failing
      incomplete lost missing offline orphan orphaned red stuck timeout unknown violation yellow""",
              FAILED,
              """
      aborted canceled cancelled crashed denied err error errored errors exceeded fail failed
      failure fatal inconclusive invalid misconfigured rejected stalled terminal""")
          .entrySet()
          .stream()
          .flatMap(
              list -> words(list.getValue()).stream().map(word -> Map.entry(word, list.getKey())))
          .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  /**
   * A word of failure decides; otherwise the last known word does, as in ScalingComplete. A
   * negation turns the next known word round.
   */
  static StatusVocabulary of(String phrase) {
    StatusVocabulary tone = NEUTRAL;
    boolean negated = false;
    for (String word : words(phrase)) {
      if (GOALS.contains(word) && tone != NEUTRAL) {
        break;
      }
      negated |= NEGATIONS.contains(word);
      StatusVocabulary next = ofWord(word);
      if (next != NEUTRAL) {
        tone = negated ? next.opposite() : next;
        negated = false;
      }
      if (tone == FAILED) {
        break;
      }
    }
    return tone;
  }

  /** In lower case, from camelCase, SNAKE_CASE or prose. */
  static List<String> words(String phrase) {
    return WORD.matcher(phrase).results().map(w -> w.group().toLowerCase(Locale.ROOT)).toList();
  }

  boolean isBad() {
    return this != GOOD && this != NEUTRAL;
  }

  private StatusVocabulary opposite() {
    return this == GOOD ? UNWELL : NEUTRAL;
  }

  private static StatusVocabulary ofWord(String word) {
    boolean undone = word.startsWith("un") && VOCABULARY.get(word.substring(2)) == GOOD;
    return VOCABULARY.getOrDefault(word, undone ? UNWELL : NEUTRAL);
  }
}
