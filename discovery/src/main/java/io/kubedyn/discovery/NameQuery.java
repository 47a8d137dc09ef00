package io.kubedyn.discovery;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** A name as people type it: {@code word}, {@code word.group} or {@code word.version.group}. */
final class NameQuery implements TypeQuery {

  private final String text;
  private final String word;

  /** What follows the word, taken as a group; null if nothing does. */
  @Nullable private final String qualifier;

  // The qualifier taken as a version and a group. Only the server's groups tell which is meant.
  private final String version;
  private final String versionedGroup;

  NameQuery(String name) {
    this.text = name.strip();
    String[] parts = text.split("\\.", 2);
    this.word = parts[0];
    if (word.isEmpty() || text.chars().anyMatch(c -> c == '/' || c == ',' || c <= ' ')) {
      throw new InvalidInputException(
          "\""
              + name
              + "\" is not the name of one kind, such as deploy, deployments.apps or deployments.v1.apps");
    }
    this.qualifier = parts.length == 1 ? null : parts[1].toLowerCase(Locale.ROOT);
    String[] rest = (qualifier == null ? "" : qualifier).split("\\.", 2);
    this.version = rest[0];
    this.versionedGroup = rest.length == 1 ? "" : rest[1];
  }

  static boolean isBuiltIn(String group) {
    return !group.contains(".") || BuiltInKinds.isGroup(group);
  }

  @Override
  public String word() {
    return word;
  }

  /** As in kubectl, full names go before short ones, and built-in groups before the others. */
  @Override
  public List<ResourceType> matches(Catalog catalog) {
    List<ResourceType> found = called(catalog, names -> names.hasFullName(word));
    if (found.isEmpty()) {
      found = called(catalog, names -> names.hasShortName(word));
    }
    if (!catalog.gaps().isEmpty() && catalog.gaps().get(0).group().isEmpty() && qualifier == null) {
      // With the core group unread, "pods" must not come to mean the metrics of pods.
      found.removeIf(type -> !isBuiltIn(type.gvk().group()) || type.plural().equals("events"));
    }
    for (ResourceType type : found) {
      if (isBuiltIn(type.gvk().group())) {
        return List.of(type);
      }
    }
    return found;
  }

  @Override
  public boolean isCalled(TypeNames names) {
    return names.hasFullName(word) || names.hasShortName(word);
  }

  @Override
  public boolean namesGroup() {
    return qualifier != null;
  }

  @Override
  public boolean allowsGroup(String group) {
    return qualifier == null
        || group.equals(qualifier)
        || (group.equals(versionedGroup) && (!group.isEmpty() || version.matches("v\\d.*")));
  }

  @Override
  public boolean allows(String group, String version) {
    return qualifier == null
        || group.equals(qualifier)
        || (group.equals(versionedGroup) && version.equals(this.version));
  }

  @Override
  public List<String> customGroups() {
    return qualifier == null
        ? List.of()
        : Stream.of(qualifier, versionedGroup).filter(group -> group.contains(".")).toList();
  }

  @Override
  public String toString() {
    return "\"" + text + "\"";
  }

  /** Each resource once, at its most preferred version, in the server's order of groups. */
  private List<ResourceType> called(Catalog catalog, Predicate<TypeNames> test) {
    Map<String, ResourceType> found = new LinkedHashMap<>();
    for (ApiVersion candidate : catalog.versions()) {
      if (allows(candidate.group(), candidate.version())) {
        for (ApiVersion.Kind kind : candidate.kinds()) {
          if (test.test(kind.names())) {
            found.putIfAbsent(kind.type().groupResource(), kind.type());
          }
        }
      }
    }
    return new ArrayList<>(found.values());
  }
}
