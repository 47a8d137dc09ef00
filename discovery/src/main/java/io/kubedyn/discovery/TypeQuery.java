package io.kubedyn.discovery;

import io.kubedyn.core.ResourceType;
import java.util.List;

/** What a caller asks for: an exact kind, or a name that a person typed. */
interface TypeQuery {
  /** The kind or name without its group and version. */
  String word();

  /** The types that fit best. More than one means that the name is ambiguous. */
  List<ResourceType> matches(Catalog catalog);

  boolean isCalled(TypeNames names);

  boolean namesGroup();

  boolean allowsGroup(String group);

  boolean allows(String group, String version);

  /** The groups that it may name and that a CRD could have, which takes a dot. */
  List<String> customGroups();

  /** The unread group versions that could hold it. */
  default List<DiscoveryGap> gaps(Catalog catalog) {
    return catalog.gaps().stream().filter(gap -> allows(gap.group(), gap.version())).toList();
  }
}
