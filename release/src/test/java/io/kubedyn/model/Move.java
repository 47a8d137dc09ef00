package io.kubedyn.model;

import java.util.stream.Stream;

/** One step of a history. */
sealed interface Move {
  /** What happens to a run at one of its writes, counted from 1. */
  record Fault(Type type, int write) {
    static final Fault NONE = new Fault(Type.NONE, 0);

    enum Type {
      NONE,
      KILL,
      LOST_ANSWER
    }
  }

  /** The same step with less in it, in several ways. */
  default Stream<Move> simpler() {
    return Stream.empty();
  }

  record Deploy(String bundle, Version version, boolean adopts, boolean rollsBack, Fault fault)
      implements Move {
    @Override
    public Stream<Move> simpler() {
      return Stream.concat(
          Stream.of(new Deploy(bundle, version, adopts, rollsBack, Fault.NONE))
              .filter(other -> !other.equals(this)),
          version.items().stream()
              .filter(
                  item ->
                      item.kind() != Item.Kind.CRD
                          && (!item.events().isEmpty() || version.members().size() > 1))
              .map(
                  item ->
                      new Deploy(
                          bundle,
                          new Version(
                              version.number(),
                              version.items().stream()
                                  .filter(other -> !other.equals(item))
                                  .toList(),
                              version.flaw()),
                          adopts,
                          rollsBack,
                          fault)));
    }
  }

  record Uninstall(String bundle, boolean withManifests, Fault fault) implements Move {}

  /** {@code choice} picks among the good revisions. */
  record Rollback(int choice, Fault fault) implements Move {}

  /** Helm takes the step, and not kubedyn. */
  record ByHelm(Move move) implements Move {}

  /** Someone else changes an object. {@code choice} picks it among those that exist. */
  record Meddle(Act act, int choice) implements Move {
    enum Act {
      SCALE,
      EDIT,
      DELETE
    }
  }
}
