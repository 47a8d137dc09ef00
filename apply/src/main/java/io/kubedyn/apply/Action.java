package io.kubedyn.apply;

import java.util.Locale;

/** What became of an object. Later versions may add constants. */
public enum Action {
  /** It did not exist, or was being deleted, and was made. */
  CREATED,
  /** The apply changed its content, or who manages its fields. */
  CONFIGURED,
  /** It already was as asked. */
  UNCHANGED,
  /** It could not be applied; {@link Change#failure()} says why. */
  FAILED,
  /** An earlier apply of its set made it, this one lacks it, and it was deleted. */
  PRUNED,
  /**
   * It was neither applied nor pruned, as a test hook or a protected object is not; {@link
   * Change#message()} says why.
   */
  SKIPPED;

  /** In lower case, as reports write it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
