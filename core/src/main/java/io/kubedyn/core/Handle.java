package io.kubedyn.core;

/** An immutable handle: each setting returns a new one, and this one is not changed. */
public interface Handle {
  /**
   * Keeps Kotlin's {@code apply { dryRun() }} from compiling, since it would throw the setting
   * away.
   *
   * @param block is never run
   * @deprecated chain the calls, or use Kotlin's {@code run}
   */
  @Deprecated
  @SuppressWarnings("DoNotCallSuggester") // That annotation is for final methods.
  @kotlin.Deprecated(
      message =
          "A handle is immutable, so apply { } would lose its settings. Chain the calls, or use run { }.",
      level = kotlin.DeprecationLevel.ERROR)
  default void apply(Runnable block) {
    throw new UnsupportedOperationException("settings return a new handle; chain the calls");
  }
}
