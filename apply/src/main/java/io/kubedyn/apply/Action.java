package io.kubedyn.apply;

import java.util.Locale;

/** What an apply did to an object. Later versions may add constants. */
public enum Action {
  /** It did not exist, or was being deleted, and was created. */
  CREATED,
  /** The apply changed its content, or who manages its fields. */
  CONFIGURED,
  /** It already matched the input. */
  UNCHANGED,
  /** It could not be applied; {@link Change#failure()} says why. */
  FAILED,
  /** An earlier apply of its set contained it and this one does not, so it was deleted. */
  PRUNED,
  /**
   * It was neither applied nor pruned, for example because it is a test hook or is protected;
   * {@link Change#message()} says why.
   */
  SKIPPED;

  /** In lower case, as reports write it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
