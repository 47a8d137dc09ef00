package io.kubedyn.wait;

/** A changed verdict in a wait under way. */
public final class WaitEvent {
  private final Observation observation;
  private final int met;
  private final int total;

  WaitEvent(Observation observation, int met, int total) {
    this.observation = observation;
    this.met = met;
    this.total = total;
  }

  /** The object, and its new verdict. */
  public Observation observation() {
    return observation;
  }

  /** How many objects have met their condition. */
  public int met() {
    return met;
  }

  /** How many are waited for; for a selection, how many are known now. */
  public int total() {
    return total;
  }

  @Override
  public String toString() {
    return "[" + met + "/" + total + "] " + observation;
  }
}
