package io.kubedyn.core.internal;

import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubedyn.core.internal.text.Printable;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/**
 * A kind as users name it in text, for any version. {@code Deployment.apps} is exact. Without a
 * group, the name of a built-in kind means that kind, and any other name means it in every group.
 */
public final class KindName {
  private static final Pattern FORM =
      Pattern.compile("([A-Z][\\w-]*)(?:\\.([a-z0-9-]+(?:\\.[a-z0-9-]+)*))?");
  private static final Pattern VERSION = Pattern.compile("v\\d+((alpha|beta)\\d+)?");

  /** Custom kinds had these names long before Kubernetes did. */
  private static final Set<String> MOSTLY_CUSTOM = Set.of("PodGroup", "Workload");

  private final String kind;

  /** Null for any group. */
  @Nullable private final String group;

  private KindName(String kind, @Nullable String group) {
    this.kind = kind;
    this.group = group;
  }

  /**
   * Parses a name.
   *
   * @throws InvalidInputException if no object could have it, so that a rule would be ignored
   */
  public static KindName of(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw refused(text, "Deployment.apps or Pod");
    }
    String kind = parts.group(1);
    String group = parts.group(2);
    String builtIn = MOSTLY_CUSTOM.contains(kind) ? null : BuiltInKinds.groupOf(kind).orElse(null);
    if (group == null) {
      return new KindName(kind, builtIn);
    }
    String[] labels = group.split("\\.", 2);
    boolean versioned =
        VERSION.matcher(labels[0]).matches()
            && (labels.length == 1 || BuiltInKinds.isGroup(labels[1]));
    // A CRD's group has a dot, so a group without one is built in or mistyped.
    boolean wrongGroup =
        builtIn != null
            && !group.equals(builtIn)
            && !BuiltInKinds.isSecondGroup(group)
            && (labels.length == 1 || BuiltInKinds.isGroup(group));
    if (versioned || wrongGroup) {
      throw refused(
          text,
          builtIn == null ? "Deployment.apps or Pod" : new KindName(kind, builtIn).toString());
    }
    return new KindName(kind, group);
  }

  public boolean matches(GroupVersionKind gvk) {
    return matches(gvk.group(), gvk.kind());
  }

  public boolean matches(String apiGroup, String name) {
    return kind.equals(name) && mayBeIn(apiGroup);
  }

  public boolean mayBeIn(String apiGroup) {
    return group == null || group.equals(apiGroup);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KindName that
        && kind.equals(that.kind)
        && Objects.equals(group, that.group);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, group);
  }

  @Override
  public String toString() {
    return group == null || group.isEmpty() ? kind : kind + "." + group;
  }

  private static InvalidInputException refused(String text, String example) {
    return new InvalidInputException(
        "\"" + Printable.line(text) + "\" is not a kind with its group, such as " + example);
  }
}
