package io.kubedyn.wait;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.watch.ListWatch;
import io.kubedyn.core.rest.ResourceClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows named objects of one kind and namespace. */
final class NamedFeed extends Feed {
  /** In a wait for up to this many, each is selected by name, so that nothing else is listed. */
  private static final int FEW = 5;

  private final ObjectRef sample;
  private final Map<String, List<Tracked>> byName;
  private final Set<Tracked> open;
  private final boolean known;

  private NamedFeed(WaitRun run, List<Tracked> objects) {
    super(run);
    this.sample = objects.get(0).ref;
    this.byName = objects.stream().collect(groupingBy(object -> object.ref.name()));
    this.known = objects.stream().anyMatch(Tracked::isPinned);
    this.open = new LinkedHashSet<>(objects);
  }

  /** One feed for each kind and namespace, or for each name where there are few. */
  static List<Feed> covering(WaitRun run, List<Tracked> objects) {
    List<Feed> feeds = new ArrayList<>();
    for (List<Tracked> group :
        objects.stream()
            .collect(groupingBy(object -> List.of(object.ref.gvk(), object.ref.namespace())))
            .values()) {
      if (objects.size() > FEW) {
        feeds.add(new NamedFeed(run, group));
      } else {
        group.forEach(object -> feeds.add(new NamedFeed(run, List.of(object))));
      }
    }
    return feeds;
  }

  @Override
  ResourceClient client() {
    return byName.size() == 1
        ? wholeKind().selectingField("metadata.name", sample.name())
        : wholeKind();
  }

  @Override
  GroupVersionKind gvk() {
    return sample.gvk();
  }

  @Override
  boolean followsKnownObjects() {
    return known;
  }

  @Override
  boolean concerns(KubeObject object) {
    return byName.containsKey(object.name());
  }

  @Override
  public List<String> namesToPoll() {
    return byName.entrySet().stream()
        .filter(e -> e.getValue().stream().anyMatch(object -> object.verdict().isPending()))
        .map(Map.Entry::getKey)
        .toList();
  }

  @Override
  void onListed(List<KubeObject> objects) {
    Map<String, KubeObject> live =
        objects.stream().collect(toMap(KubeObject::name, object -> object, (a, b) -> b));
    for (Tracked object : List.copyOf(open)) {
      run.update(
          object,
          () -> object.see(Optional.ofNullable(live.get(object.ref.name())), this::history));
    }
  }

  @Override
  void onChanged(KubeObject live) {
    named(live)
        .forEach(object -> run.update(object, () -> object.see(Optional.of(live), this::history)));
  }

  @Override
  void onDeleted(KubeObject lastState) {
    named(lastState).forEach(object -> run.update(object, () -> object.seeDeleted(lastState)));
  }

  @Override
  Collection<Tracked> tracked() {
    return byName.values().stream().flatMap(List::stream).toList();
  }

  @Override
  boolean isSatisfied() {
    // Lazily from the front, so that each event costs little however many objects there are.
    for (Iterator<Tracked> objects = open.iterator();
        objects.hasNext() && objects.next().verdict().isMet(); ) {
      objects.remove();
    }
    return open.isEmpty();
  }

  private List<Tracked> named(KubeObject object) {
    return byName.getOrDefault(object.name(), List.of());
  }

  /** Once the wait has failed, the outcome of further vanished objects is not worth a request. */
  private List<KubeObject> history(KubeObject known) {
    try {
      return run.isLost() ? List.of() : ListWatch.history(wholeKind(), known);
    } catch (KindNotServedException e) {
      return List.of();
    }
  }

  private ResourceClient wholeKind() {
    return run.settings.client(sample.gvk()).beside(sample);
  }
}
