package io.kubedyn.wait.readiness;

/** How far an object is from what its spec asks for. */
public enum State {
  /** It is as its spec asks. */
  CURRENT("Current"),
  /** It is not there yet, and may get there. */
  IN_PROGRESS("InProgress"),
  /** It is unlikely to get there unless someone acts. */
  FAILED("Failed"),
  /** It is being deleted. */
  TERMINATING("Terminating");

  private final String word;

  State(String word) {
    this.word = word;
  }

  /** As kstatus writes it, such as {@code InProgress}. */
  @Override
  public String toString() {
    return word;
  }
}
