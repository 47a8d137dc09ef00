package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.Origin;
import io.kubedyn.core.internal.status.Endings;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.annotation.Nullable;

/** One object of a wait, and its verdict so far. */
final class Tracked {
  final ObjectRef ref;
  private final Condition condition;
  @Nullable private final Origin origin;

  /** The last known state of the one object that is waited for; null if any of its name will do. */
  @Nullable private KubeObject pinned;

  @Nullable private KubeObject seen;
  private boolean read;

  /** Whether the wait is for this object alone, so that it ends when the condition is first met. */
  private boolean alone;

  /** Kept once it is final, so that a wait on many objects has little to do at its end. */
  @Nullable private Observation outcome;

  private Verdict verdict = Verdict.pending("it has not been read yet");

  private Tracked(
      ObjectRef ref, Condition condition, @Nullable KubeObject pinned, @Nullable Origin origin) {
    Names.checkPathSegment("name", ref.name());
    this.ref = ref;
    this.condition = requireNonNull(condition, "condition");
    this.pinned = pinned;
    this.origin = origin;
  }

  static Tracked of(ObjectRef ref, Condition condition) {
    return new Tracked(ref, condition, null, null);
  }

  static Tracked of(KubeObject object, Condition condition) {
    return new Tracked(
        object.ref(),
        condition,
        object.uid().isPresent() ? object : null,
        object.origin().orElse(null));
  }

  void markAlone() {
    alone = true;
  }

  /**
   * Whether later states no longer count. What is met may stop being so, unless the object is gone
   * or has ended.
   */
  boolean isFinal() {
    return verdict.isFailed()
        || (verdict.isMet() && (alone || seen == null || Endings.hasEnded(seen)));
  }

  boolean isPinned() {
    return pinned != null;
  }

  Verdict verdict() {
    return verdict;
  }

  /**
   * Takes in what has this name now.
   *
   * @param history gives the states that a vanished object went through unseen
   */
  void see(Optional<KubeObject> now, Function<KubeObject, List<KubeObject>> history) {
    KubeObject known = pinned != null ? pinned : seen;
    if (known != null && !now.flatMap(KubeObject::uid).equals(known.uid())) {
      judge(null);
      if (pinned != null && !isFinal()) {
        vanished(history.apply(known));
      }
    }
    judge(now.orElse(null));
  }

  /**
   * Takes in a deletion: first the last state, which may be the one waited for, then the absence.
   */
  void seeDeleted(KubeObject last) {
    see(Optional.of(last), unused -> List.of());
    see(Optional.empty(), unused -> List.of(last));
  }

  /** For conditions that look at the clock. */
  void judgeAgain() {
    if (read) {
      judge(seen);
    }
  }

  /** The verdict as it stands, qualified by the trouble that keeps it from being fresh. */
  Observation observation(@Nullable KubeException trouble) {
    if (outcome != null) {
      return outcome;
    }
    Verdict shown = verdict;
    if (trouble != null && !isFinal()) {
      shown =
          Verdict.pending(
              (read ? verdict.reason() + "; since then it cannot be read: " : "it cannot be read: ")
                  + trouble.getMessage());
    }
    Observation now =
        new Observation(seen == null ? ref : seen.ref(), shown, seen, origin, List.of());
    outcome = isFinal() ? now : null;
    return now;
  }

  private void vanished(List<KubeObject> lastStates) {
    lastStates.forEach(this::judge);
    if (!isFinal()) {
      verdict =
          Verdict.failed(
              verdict.isMet()
                  ? "it was deleted while the wait went on for others"
                  : lastStates.isEmpty()
                      ? "it vanished before it was seen to meet the condition, so its outcome is unknown"
                      : "it was deleted before it met the condition; last seen: "
                          + verdict.reason());
    }
  }

  private void judge(@Nullable KubeObject object) {
    if (!isFinal()) {
      read = true;
      seen = object;
      if (pinned != null && object != null) {
        pinned = object;
      }
      verdict =
          requireNonNull(
              condition.evaluate(Optional.ofNullable(object)), "a condition returned null");
    }
  }
}
