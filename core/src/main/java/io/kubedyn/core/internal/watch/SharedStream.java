package io.kubedyn.core.internal.watch;

import static java.util.stream.Collectors.toMap;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.rest.ResourceClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One list-then-watch loop, and its subscriptions. It keeps no objects. Its list serves those who
 * had subscribed before it was sent; whoever comes later gets a read of their own from {@link
 * CatchUpReads}.
 */
final class SharedStream implements WatchSink {
  /**
   * A stream that is wider than anyone asked for reads only this much. The rest is read by name.
   */
  private static final int SMALL_PAGE = 50;

  /** A wait keeps little of a page, and wants few requests. */
  static final int LARGE_PAGE = 2000;

  final SharedStreams.Key key;
  private final SharedStreams streams;
  private final CatchUpReads catchUp;
  private final ListWatch loop;
  private final boolean listsAll;

  // Guarded by this.
  private final Set<Subscription> subscriptions = new LinkedHashSet<>();
  private final Map<String, Set<Subscription>> byName = new HashMap<>();

  /** Those whom the list under way is for, with the number of their read. For the loop's thread. */
  private Map<Subscription, Integer> served = Map.of();

  SharedStream(
      SharedStreams streams,
      SharedStreams.Key key,
      UnaryOperator<ResourceClient> narrow,
      Subscription first) {
    this.streams = streams;
    this.key = key;
    this.listsAll =
        first.names == null
            || (!key.isClusterWide()
                && (!key.name().isEmpty() || first.names.size() > SharedStreams.FEW));
    Supplier<ResourceClient> client =
        () ->
            narrow
                .apply(streams.client(key.gvk()))
                .pageSize(listsAll ? LARGE_PAGE : SMALL_PAGE + 1);
    this.catchUp = new CatchUpReads(streams, client);
    add(first);
    this.loop = ListWatch.start(streams.connection, client, this);
  }

  synchronized void add(Subscription subscription) {
    subscription.stream = this;
    subscriptions.add(subscription);
    Objects.requireNonNullElse(subscription.names, Set.<String>of())
        .forEach(
            name -> byName.computeIfAbsent(name, unused -> new HashSet<>(2)).add(subscription));
    subscription.abandonRead(subscription.beginRead());
  }

  /** Returns whether it was the last. */
  synchronized boolean remove(Subscription subscription) {
    Objects.requireNonNullElse(subscription.names, Set.<String>of())
        .forEach(
            name ->
                byName.computeIfPresent(
                    name,
                    (unused, users) ->
                        users.remove(subscription) && users.isEmpty() ? null : users));
    return subscriptions.remove(subscription) && subscriptions.isEmpty();
  }

  synchronized List<Subscription> subscriptions() {
    return List.copyOf(subscriptions);
  }

  void catchUp(Subscription subscription) {
    catchUp.request(subscription);
  }

  ListWatch cancel() {
    loop.cancel();
    catchUp.cancel();
    return loop;
  }

  @Override
  public void listing() {
    catchUp.pause();
    subscriptions().stream()
        .filter(Subscription::isLive)
        .forEach(user -> user.tell(WatchSink::listing));
    served =
        subscriptions().stream()
            .collect(toMap(subscription -> subscription, Subscription::beginRead));
  }

  @Override
  public void listed(Stream<KubeObject> objects) {
    Map<Subscription, List<KubeObject>> found = new HashMap<>();
    Iterator<KubeObject> all = objects.iterator();
    int strangers = 0;
    while ((listsAll || strangers <= SMALL_PAGE) && all.hasNext()) {
      KubeObject object = all.next();
      List<Subscription> users = usersOf(object);
      users.forEach(user -> found.computeIfAbsent(user, unused -> new ArrayList<>()).add(object));
      strangers += users.isEmpty() ? 1 : 0;
    }
    boolean whole = listsAll || strangers <= SMALL_PAGE;
    served.forEach(
        (user, read) -> {
          if (whole) {
            user.endRead(read, found.getOrDefault(user, List.of()), name -> "");
          } else {
            user.abandonRead(read);
            catchUp.request(user);
          }
        });
    served = Map.of();
    catchUp.resume();
  }

  @Override
  public void changed(KubeObject object) {
    pass(object, false);
  }

  @Override
  public void deleted(KubeObject lastState) {
    pass(lastState, true);
  }

  @Override
  public void troubled(KubeException trouble) {
    subscriptions().forEach(user -> user.tell(sink -> sink.troubled(trouble)));
  }

  @Override
  public void recovered() {
    subscriptions().forEach(user -> user.tell(WatchSink::recovered));
  }

  @Override
  public void failed(Throwable failure) {
    catchUp.cancel();
    streams.failed(this, failure);
  }

  @Override
  public List<String> namesToPoll() {
    return key.isClusterWide()
        ? List.of()
        : subscriptions().stream().flatMap(Subscription::openNames).distinct().toList();
  }

  @Override
  public boolean mayPoll() {
    return !key.isClusterWide();
  }

  @Override
  public boolean keepsAll() {
    return !key.selection().isEmpty();
  }

  private void pass(KubeObject object, boolean deleted) {
    List<Subscription> users = usersOf(object);
    long weight = users.isEmpty() ? 0 : object.weight();
    users.forEach(user -> user.event(object, deleted, weight));
  }

  private synchronized List<Subscription> usersOf(KubeObject object) {
    return (key.selection().isEmpty()
            ? byName.getOrDefault(object.name(), Set.of())
            : subscriptions)
        .stream().filter(user -> user.isIn(object)).toList();
  }
}
