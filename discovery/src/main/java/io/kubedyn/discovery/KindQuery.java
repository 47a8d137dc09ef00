package io.kubedyn.discovery;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.ResourceType;
import java.util.List;
import java.util.Optional;

/** A kind as a manifest names it, to the letter. */
record KindQuery(GroupVersionKind gvk) implements TypeQuery {
  @Override
  public String word() {
    return gvk.kind();
  }

  @Override
  public List<ResourceType> matches(Catalog catalog) {
    Optional<ResourceType> type = catalog.find(gvk);
    return type.isPresent() ? List.of(type.get()) : List.of();
  }

  @Override
  public boolean isCalled(TypeNames names) {
    return names.kind().equals(gvk.kind());
  }

  @Override
  public boolean namesGroup() {
    return true;
  }

  @Override
  public boolean allowsGroup(String group) {
    return group.equals(gvk.group());
  }

  @Override
  public boolean allows(String group, String version) {
    return allowsGroup(group) && version.equals(gvk.version());
  }

  @Override
  public List<String> customGroups() {
    return gvk.group().contains(".") ? List.of(gvk.group()) : List.of();
  }

  @Override
  public String toString() {
    return gvk.toString();
  }
}
