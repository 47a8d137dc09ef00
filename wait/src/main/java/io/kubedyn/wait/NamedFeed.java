package io.kubedyn.wait;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.watch.ListWatch;
import io.kubedyn.core.internal.watch.SharedStreams;
import io.kubedyn.core.internal.watch.Subscription;
import io.kubedyn.core.rest.ResourceClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.annotation.Nullable;

/** Follows named objects of one kind and namespace. */
final class NamedFeed extends Feed {

  private final ObjectRef sample;
  private final Map<String, List<Tracked>> byName;

  private final int namespaces;
  @Nullable private Subscription subscription;

  private NamedFeed(WaitRun run, List<Tracked> objects, int namespaces) {
    super(run, objects.stream().anyMatch(Tracked::isPinned));
    this.namespaces = namespaces;
    ObjectRef first = objects.get(0).ref;
    this.sample =
        ObjectRef.of(first.gvk(), first.namespace().orElse(run.settings.namespace), first.name());
    this.byName =
        objects.stream()
            .collect(groupingBy(object -> object.ref.name(), LinkedHashMap::new, toList()));

    objects.forEach(this::add);
  }

  /** One feed for each kind and namespace, or for each name where there are few. */
  static List<Feed> covering(WaitRun run, List<Tracked> objects) {
    List<Feed> feeds = new ArrayList<>();
    Map<GroupVersionKind, Set<Optional<String>>> namespaces =
        objects.stream()
            .collect(
                groupingBy(
                    object -> object.ref.gvk(),
                    Collectors.mapping(object -> object.ref.namespace(), toSet())));
    for (List<Tracked> group :
        objects.stream()
            .collect(groupingBy(object -> List.of(object.ref.gvk(), object.ref.namespace())))
            .values()) {
      int count = requireNonNull(namespaces.get(group.get(0).ref.gvk())).size();
      if (objects.size() > SharedStreams.FEW) {
        feeds.add(new NamedFeed(run, group, count));
      } else {
        group.forEach(object -> feeds.add(new NamedFeed(run, List.of(object), count)));
      }
    }
    return feeds;
  }

  @Override
  Subscription subscribe(Runnable wake) {
    subscription =
        run.settings.streams.follow(
            sample.gvk(), sample.namespace(), byName.keySet(), namespaces, wake);
    return subscription;
  }

  @Override
  GroupVersionKind gvk() {
    return sample.gvk();
  }

  @Override
  void onListed(List<KubeObject> objects) {
    Map<String, KubeObject> live =
        objects.stream().collect(toMap(KubeObject::name, object -> object, (a, b) -> b));
    for (Tracked object : tracked()) {
      update(
          object,
          () -> object.see(Optional.ofNullable(live.get(object.ref.name())), this::history));
      if (named(object.ref.name()).stream().allMatch(Tracked::isFinal)) {
        requireNonNull(subscription).settle(object.ref.name());
      }
    }
  }

  @Override
  public void changed(KubeObject live) {
    named(live.name())
        .forEach(object -> update(object, () -> object.see(Optional.of(live), this::history)));
  }

  @Override
  public void deleted(KubeObject lastState) {
    named(lastState.name()).forEach(object -> update(object, () -> object.seeDeleted(lastState)));
  }

  @Override
  Collection<Tracked> tracked() {
    return byName.values().stream().flatMap(List::stream).toList();
  }

  private List<Tracked> named(String name) {
    return byName.getOrDefault(name, List.of());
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
