package io.kubedyn.core.rest;

/** What becomes of the objects that a deleted object owns. */
public enum Propagation {
  /** The owner goes at once, and its dependents soon after. */
  BACKGROUND("Background"),
  /** The owner stays until the dependents that block its deletion are gone. */
  FOREGROUND("Foreground"),
  /** The dependents stay, and lose their reference to the owner. */
  ORPHAN("Orphan");

  final String policy;

  Propagation(String policy) {
    this.policy = policy;
  }
}
