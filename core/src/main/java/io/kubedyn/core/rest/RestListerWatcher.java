package io.kubedyn.core.rest;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.ListerWatcher;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Lists and watches what a {@link ResourceClient} is aimed at. */
record RestListerWatcher(RequestTarget target) implements ListerWatcher {
  @Override
  public ListerWatcher withMaxRetries(int retries) {
    return new RestListerWatcher(
        target.with(t -> t.connection = t.connection.withMaxRetries(retries)));
  }

  @Override
  public Duration requestTimeout() {
    return target.connection.transport().timeout();
  }

  @Override
  public String list(boolean kept, Consumer<Stream<KubeObject>> reader) {
    Pager pager = new Pager(target);
    reader.accept(kept ? pager.all().items().stream() : pager.stream());
    return pager.resourceVersion();
  }

  @Override
  public String currentVersion() {
    return new Pager(new ResourceClient(target).metadataOnly().pageSize(1).target())
        .page("")
        .resourceVersion();
  }

  @Override
  public Optional<KubeObject> get(String name) {
    return new ResourceClient(target).get(name);
  }

  @Override
  public Events watch(String resourceVersion, Duration length) {
    return new WatchRequest(target, resourceVersion, length);
  }
}
