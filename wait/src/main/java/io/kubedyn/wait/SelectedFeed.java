package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.watch.Subscription;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows whatever matches a {@link Selection}. */
final class SelectedFeed extends Feed {
  private final Selection selection;
  private final Condition condition;
  private boolean hasSeenAny;

  /** By UID, so that a replacement must meet the condition itself. */
  private final Map<String, Tracked> members = new LinkedHashMap<>();

  SelectedFeed(WaitRun run, Selection selection, Condition condition) {
    super(run, false);
    this.selection = selection.orIn(run.settings.namespace);
    this.condition = condition;
  }

  @Override
  Subscription subscribe(Runnable wake) {
    return run.settings.streams.follow(selection.gvk(), selection.key(), selection::narrow, wake);
  }

  @Override
  GroupVersionKind gvk() {
    return selection.gvk();
  }

  @Override
  void onListed(List<KubeObject> objects) {
    Set<String> present = objects.stream().map(SelectedFeed::key).collect(toSet());
    objects.forEach(this::member);
    objects.forEach(this::changed);
    List.copyOf(members.keySet()).stream()
        .filter(key -> !present.contains(key))
        .forEach(this::leave);
  }

  @Override
  public void changed(KubeObject object) {
    Tracked member = member(object);
    update(member, () -> member.see(Optional.of(object), unused -> List.of()));
  }

  @Override
  public void deleted(KubeObject lastState) {
    changed(lastState);
    leave(key(lastState));
  }

  @Override
  Collection<Tracked> tracked() {
    return members.values();
  }

  @Override
  boolean isSatisfied() {
    return super.isSatisfied() && trouble() == null && names() == minimum();
  }

  /** Another object may yet be selected. */
  @Override
  boolean isSettled() {
    return false;
  }

  @Override
  Optional<String> shortfall() {
    KubeException trouble = trouble();
    if (trouble != null || !hasListed()) {
      return Optional.of(
          trouble == null
              ? "the objects have not been listed yet"
              : "the objects cannot be read: " + trouble.getMessage());
    }
    return names() < minimum()
        ? Optional.of("found " + names() + ", and need at least " + minimum())
        : Optional.empty();
  }

  /** Nothing is as good as all deleted, unless something was there and was only relabelled. */
  private int minimum() {
    return selection
        .minimum()
        .orElseGet(() -> !hasSeenAny && condition.evaluate(Optional.empty()).isMet() ? 0 : 1);
  }

  /** Counts no further than the minimum. An object and its replacement count once. */
  private long names() {
    return members.values().stream().map(member -> member.ref).distinct().limit(minimum()).count();
  }

  private Tracked member(KubeObject object) {
    hasSeenAny = true;
    return members.computeIfAbsent(
        key(object),
        key -> {
          Tracked member = run.track(Tracked.of(object.ref(), condition));
          add(member);
          return member;
        });
  }

  private void leave(String key) {
    Tracked member = requireNonNull(members.get(key));
    if (!member.isFinal()
        && condition.evaluate(Optional.empty()).isMet()
        && isGone(member.ref, key)) {
      update(member, () -> member.see(Optional.empty(), unused -> List.of()));
    }
    if (!member.isFinal()) {
      members.remove(key);
      remove(member);
    }
  }

  /** An object that was only relabelled leaves the selection in the same way as a deleted one. */
  private boolean isGone(ObjectRef ref, String key) {
    try {
      return run
          .settings
          .client(ref.gvk())
          .beside(ref)
          .selectingField("metadata.name", ref.name())
          .metadataOnly()
          .list()
          .items()
          .stream()
          .noneMatch(live -> key(live).equals(key));
    } catch (KindNotServedException e) {
      return true; // Its departure was seen, and now so is its kind's.
    }
  }

  private static String key(KubeObject object) {
    return object.uid().orElseGet(object.ref()::toString);
  }
}
