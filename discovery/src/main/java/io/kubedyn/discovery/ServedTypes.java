package io.kubedyn.discovery;

import io.kubedyn.core.ResourceType;
import java.util.List;

/** The kinds that a server serves, and the parts of its API that could not be read. */
public final class ServedTypes {
  private final List<ResourceType> types;
  private final List<DiscoveryGap> gaps;

  ServedTypes(List<ResourceType> types, List<DiscoveryGap> gaps) {
    this.types = List.copyOf(types);
    this.gaps = List.copyOf(gaps);
  }

  /** Each kind once, at the most preferred version that has it, in the server's order of groups. */
  public List<ResourceType> types() {
    return types;
  }

  /** The group versions whose kinds may be missing from {@link #types()}. */
  public List<DiscoveryGap> gaps() {
    return gaps;
  }

  @Override
  public String toString() {
    return types.size() + " types" + (gaps.isEmpty() ? "" : ", with gaps: " + gaps);
  }
}
