package io.kubedyn.apply.internal.input;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.kubedyn.apply.internal.input.Hook.Event;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.order.Annotations;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Remark;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * An input, sorted by its annotations into members, hooks, and what is not to be applied. Does no
 * I/O.
 */
public final class SortedInput {
  private final List<KubeObject> members = new ArrayList<>();
  private final List<Hook> hooks = new ArrayList<>();
  private final List<Remark> skipped = new ArrayList<>();
  private final List<Remark> faults = new ArrayList<>();
  private final boolean follows;

  /** {@code follows} is false if hooks of an install or upgrade are to count as members. */
  public SortedInput(List<KubeObject> input, boolean follows) {
    this.follows = follows;
    boolean argoRules =
        input.stream()
            .anyMatch(
                object ->
                    !object
                        .annotations()
                        .getOrDefault(Hook.ARGO, "Skip")
                        .strip()
                        .equalsIgnoreCase("Skip"));
    for (KubeObject object : input) {
      try {
        sort(object, argoRules);
      } catch (InvalidInputException e) {
        // Even unread, a hook with one misspelt event may be for a deletion.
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

  /** Whether the user has marked an object as never to be applied. */
  public static boolean isMarkedSkip(KubeObject object) {
    return Annotations.words(object.annotations().getOrDefault(Hook.ARGO, ""))
        .anyMatch("Skip"::equalsIgnoreCase);
  }

  /** Says that the input asks for an order which is not followed. */
  public Optional<String> warning() {
    Set<String> ignored =
        members.stream()
            .filter(object -> !follows)
            .flatMap(
                object ->
                    Stream.of(Hook.HELM, Hook.ARGO, Dependencies.WAVE, Dependencies.DEPENDS_ON)
                        .filter(object.annotations()::containsKey))
            .collect(toCollection(TreeSet::new));
    return ignored.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "the order that "
                + String.join(" and ", ignored)
                + " ask for is not followed; to follow it, use followAnnotations() or --follow-annotations");
  }

  /** Why a hook that is not run is left out. */
  public static String reasonToSkip(Set<Event> events) {
    return "it is a hook only for " + events.stream().map(Event::toString).collect(joining(", "));
  }

  private void sort(KubeObject object, boolean argoRules) {
    Set<Event> events = Hook.eventsOf(object);
    if (events.contains(Event.SKIP)) {
      skipped.add(new Remark(object, "it has " + Hook.ARGO + "=Skip"));
    } else if (events.isEmpty() || (!follows && events.stream().anyMatch(Event::isOfApply))) {
      members.add(object);
    } else if (!follows) {
      skipped.add(new Remark(object, reasonToSkip(events)));
    } else if (argoRules && !object.annotations().containsKey(Hook.ARGO)) {
      skipped.add(
          new Remark(object, "it is a Helm hook, and the input's Argo CD hooks turn those off"));
    } else {
      hooks.add(Hook.of(object).orElseThrow());
    }
  }
}
