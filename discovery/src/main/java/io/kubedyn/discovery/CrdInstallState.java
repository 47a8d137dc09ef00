package io.kubedyn.discovery;

/** What the CRDs say of a kind that is not served. The note is for people, and may be empty. */
record CrdInstallState(State state, String note) {
  /** From the best news to the worst. */
  enum State {
    /** A CRD is on its way to being served. */
    COMING,
    /** Its CRD will not be served as it stands. */
    HOPELESS,
    /** No CRD is known to be coming. */
    ABSENT
  }

  static CrdInstallState coming(String note) {
    return new CrdInstallState(State.COMING, note);
  }

  static CrdInstallState hopeless(String note) {
    return new CrdInstallState(State.HOPELESS, note);
  }

  static CrdInstallState absent(String note) {
    return new CrdInstallState(State.ABSENT, note);
  }
}
