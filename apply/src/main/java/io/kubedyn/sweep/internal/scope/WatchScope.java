package io.kubedyn.sweep.internal.scope;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.discovery.DiscoveryGap;
import io.kubedyn.discovery.ServedTypes;
import java.util.List;

/** What a watch over many kinds covers, which can change while it runs. */
public interface WatchScope {
  Cluster cluster();

  /** The objects whose changes can change what is covered. */
  ResourceClient trigger();

  List<TypeInNamespace> sources(ServedTypes served);

  List<DiscoveryGap> gaps(ServedTypes served);

  ResourceClient client(TypeInNamespace source);

  /** Also asked of objects from other namespaces, since a stream may be cluster-wide. */
  boolean selects(KubeObject object);
}
