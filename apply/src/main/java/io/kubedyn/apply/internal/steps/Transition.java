package io.kubedyn.apply.internal.steps;

import io.kubedyn.apply.internal.input.Hook.Event;
import java.util.Set;

/** What an apply is to its bundle, which decides the hooks that are due. */
@SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
public enum Transition {
  INSTALL(
      Set.of(Event.PRE_INSTALL, Event.PRE_SYNC),
      Set.of(Event.SYNC),
      Set.of(Event.POST_INSTALL, Event.POST_SYNC)),
  UPGRADE(
      Set.of(Event.PRE_UPGRADE, Event.PRE_SYNC),
      Set.of(Event.SYNC),
      Set.of(Event.POST_UPGRADE, Event.POST_SYNC)),
  /** To a stored version. */
  ROLLBACK(Set.of(Event.PRE_ROLLBACK), Set.of(), Set.of(Event.POST_ROLLBACK)),
  TEST(Set.of(Event.TEST), Set.of(), Set.of());

  final Set<Event> before;
  final Set<Event> during;
  final Set<Event> after;

  Transition(Set<Event> before, Set<Event> during, Set<Event> after) {
    this.before = before;
    this.during = during;
    this.after = after;
  }
}
