package io.kubedyn.wait;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.TypeResolver;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.watch.SharedStreams;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.wait.internal.Evidence;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.annotation.Nullable;

/** What a {@link Waiter} has been told. */
final class WaitSettings extends Settings<WaitSettings> {
  final Connection connection;
  final TypeResolver resolver;
  final Evidence evidence;
  final SharedStreams streams;
  List<Map.Entry<KindName, Explainer>> explainers = List.of();
  boolean explains = true;
  boolean untilAny;
  Predicate<KubeObject> justChanged = RecentChanges::looksRecent;
  int logLines;

  /** For references and selections that name none. */
  String namespace;

  /** Null unless hopeless pods fail a wait. */
  @Nullable Duration grace;

  @Nullable Consumer<WaitEvent> listener;

  WaitSettings(Connection connection, TypeResolver resolver) {
    this.connection = connection;
    this.resolver = resolver;
    this.namespace = connection.defaultNamespace();
    this.evidence = new Evidence(connection, resolver);
    this.streams = new SharedStreams(connection, resolver);
  }

  ResourceClient client(GroupVersionKind gvk) {
    return ResourceClient.of(connection, resolver.resolve(gvk));
  }
}
