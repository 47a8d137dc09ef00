package io.kubedyn.discovery;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.http.StaleTypes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** All that discovery said at one time. */
final class Catalog {
  private final List<ApiVersion> versions;
  private final long stamp;
  private final boolean afterStart;
  private final Map<GroupVersionKind, ResourceType> byKind = new LinkedHashMap<>();
  private final List<DiscoveryGap> gaps = new ArrayList<>();

  Catalog(List<ApiVersion> versions, long stamp, boolean afterStart) {
    this.afterStart = afterStart;
    this.versions = versions;
    this.stamp = stamp;
    for (ApiVersion version : versions) {
      if (version.gap() != null) {
        gaps.add(version.gap());
      }
      for (ApiVersion.Kind kind : version.kinds()) {
        // Some servers offer a kind twice: where it is stored, and as an action that takes one.
        ResourceType rival = byKind.get(kind.type().gvk());
        if (rival == null || kind.type().verbs().size() > rival.verbs().size()) {
          byKind.put(kind.type().gvk(), kind.type());
        }
      }
    }
  }

  /** The {@link StaleTypes#stamp} from before it was read. */
  long stamp() {
    return stamp;
  }

  /**
   * Whether the server was known to have started, so that a kind which is missing is not served.
   */
  boolean isAfterStart() {
    return afterStart;
  }

  List<ApiVersion> versions() {
    return versions;
  }

  List<DiscoveryGap> gaps() {
    return gaps;
  }

  Stream<ApiVersion.Kind> kinds() {
    return versions.stream().flatMap(version -> version.kinds().stream());
  }

  Optional<ResourceType> find(GroupVersionKind gvk) {
    return Optional.ofNullable(byKind.get(gvk));
  }

  /** Each kind at the most preferred of its versions that pass the filter. */
  ServedTypes preferred(Predicate<ResourceType> filter) {
    Map<String, ResourceType> preferred = new LinkedHashMap<>();
    for (ResourceType type : byKind.values()) {
      if (filter.test(type)) {
        preferred.putIfAbsent(type.gvk().groupKind(), type);
      }
    }
    return new ServedTypes(List.copyOf(preferred.values()), gaps);
  }
}
