package io.kubedyn.apply.internal.input;

import static java.util.stream.Collectors.joining;

import io.kubedyn.apply.internal.input.Hook.Event;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.order.Annotations;
import io.kubedyn.internal.order.Remark;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * An input, sorted by its annotations into members, hooks, and what is not to be applied. Does no
 * I/O.
 */
public final class SortedInput {
  private final List<KubeObject> members = new ArrayList<>();
  private final List<Hook> hooks = new ArrayList<>();
  private final List<Remark> skipped = new ArrayList<>();
  private final List<Remark> faults = new ArrayList<>();

  public SortedInput(List<KubeObject> input, Preflight.Order order) {
    for (KubeObject object : input) {
      try {
        sort(object, order);
      } catch (InvalidInputException e) {
        faults.add(new Remark(object, String.valueOf(e.getMessage())));
      }
    }
  }

  public List<KubeObject> members() {
    return members;
  }

  public List<Hook> hooks() {
    return hooks;
  }

  public List<Remark> skipped() {
    return skipped;
  }

  public List<Remark> faults() {
    return faults;
  }

  /** Why a hook that is not run is left out. */
  public static String reasonToSkip(Set<Event> events) {
    return "it is a hook only for " + events.stream().map(Event::toString).collect(joining(", "));
  }

  private void sort(KubeObject object, Preflight.Order order) {
    if (order == Preflight.Order.NOT_READ || !Annotations.isHook(object)) {
      members.add(object);
    } else if (order == Preflight.Order.WITHOUT_HOOKS) {
      skipped.add(new Remark(object, "hooks are turned off"));
    } else if (Hook.eventsOf(object).contains(Event.SKIP)) {
      skipped.add(new Remark(object, "it has " + Annotations.ARGO_HOOK + "=Skip"));
    } else {
      hooks.add(Hook.of(object));
    }
  }
}
