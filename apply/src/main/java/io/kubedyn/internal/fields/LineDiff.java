package io.kubedyn.internal.fields;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import java.util.List;
import java.util.stream.Stream;

/** A unified diff of lines, in time that grows no faster than their number. */
final class LineDiff {
  private static final int CONTEXT_LINES = 3;

  /** The search for the shortest diff takes time for the square of the lines that differ. */
  private static final int MOST_EDITS = 2000;

  private static final class TooManyEditsException extends RuntimeException {}

  private LineDiff() {}

  /**
   * Past {@link #MOST_EDITS}, all lines from the first difference to the last count as replaced.
   *
   * @param checkTime stops the search by throwing
   */
  static List<String> unified(String file, List<String> was, List<String> is, Runnable checkTime) {
    if (was.isEmpty() || is.isEmpty()) {
      // The library numbers an empty side from 1, which patch(1) does not take.
      String hunk =
          was.isEmpty() ? "@@ -0,0 +1," + is.size() + " @@" : "@@ -1," + was.size() + " +0,0 @@";
      return Stream.of(
              Stream.of("--- live/" + file, "+++ applied/" + file, hunk),
              was.stream().map(line -> "-" + line),
              is.stream().map(line -> "+" + line))
          .flatMap(lines -> lines)
          .toList();
    }
    Patch<String> patch;
    try {
      patch = DiffUtils.diff(was, is, limit(checkTime));
    } catch (TooManyEditsException e) {
      patch = oneBlock(was, is);
    }
    return UnifiedDiffUtils.generateUnifiedDiff(
        "live/" + file, "applied/" + file, was, patch, CONTEXT_LINES);
  }

  private static Patch<String> oneBlock(List<String> was, List<String> is) {
    int shorter = Math.min(was.size(), is.size());
    int head = 0;
    while (head < shorter && was.get(head).equals(is.get(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < shorter
        && was.get(was.size() - 1 - tail).equals(is.get(is.size() - 1 - tail))) {
      tail++;
    }
    Patch<String> patch = new Patch<>();
    patch.addDelta(
        new ChangeDelta<>(
            new Chunk<>(head, was.subList(head, was.size() - tail)),
            new Chunk<>(head, is.subList(head, is.size() - tail))));
    return patch;
  }

  private static DiffAlgorithmListener limit(Runnable checkTime) {
    return new DiffAlgorithmListener() {
      @Override
      public void diffStart() {}

      @Override
      public void diffStep(int edits, int most) {
        checkTime.run();
        if (edits > MOST_EDITS) {
          throw new TooManyEditsException();
        }
      }

      @Override
      public void diffEnd() {}
    };
  }
}
