package io.kubedyn.sweep;

import io.kubedyn.core.KubeObject;
import java.util.List;

/** The objects found across all kinds, and what could not be read. */
public final class SweepResult {
  private final List<KubeObject> objects;
  private final List<Gap> gaps;

  /** Public so that a stub can return one. */
  public SweepResult(List<KubeObject> objects, List<Gap> gaps) {
    this.objects = List.copyOf(objects);
    this.gaps = List.copyOf(gaps);
  }

  /** Each object once, by group and type. */
  public List<KubeObject> objects() {
    return objects;
  }

  /** What could not be read, and so may hold more objects. */
  public List<Gap> gaps() {
    return gaps;
  }

  /** Whether there are no gaps, so that an object which is not listed does not exist. */
  public boolean isComplete() {
    return gaps.isEmpty();
  }

  @Override
  public String toString() {
    return objects + (gaps.isEmpty() ? "" : ", with gaps: " + gaps);
  }
}
