package io.kubedyn.discovery;

import io.kubedyn.core.ResourceType;
import java.util.List;
import javax.annotation.Nullable;

/** One version of one group: its kinds, or the reason why they are unknown. */
record ApiVersion(String group, String version, List<Kind> kinds, @Nullable DiscoveryGap gap) {
  record Kind(ResourceType type, TypeNames names) {}

  static ApiVersion of(String group, String version, List<Kind> kinds) {
    return new ApiVersion(group, version, kinds, null);
  }

  static ApiVersion unread(DiscoveryGap gap) {
    return new ApiVersion(gap.group(), gap.version(), List.of(), gap);
  }

  String name() {
    return group.isEmpty() ? version : group + "/" + version;
  }
}
