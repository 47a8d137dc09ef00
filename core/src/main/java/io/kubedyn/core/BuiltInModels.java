package io.kubedyn.core;

import io.kubedyn.core.internal.builtin.BuiltInKinds;
import io.kubernetes.client.common.KubernetesObject;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the kind of an official model from its class, since the models do not carry it. */
final class BuiltInModels {
  private static final String PACKAGE = "io.kubernetes.client.openapi.models";
  private static final Pattern CLASS_NAME =
      Pattern.compile("([A-Z][a-z]+)?(V\\d+(?:(?:alpha|beta)\\d+)?)([A-Z]\\w*)");

  private BuiltInModels() {}

  static Optional<GroupVersionKind> kindOf(Class<?> model) {
    Matcher name = CLASS_NAME.matcher(model.getSimpleName());
    if (!model.getPackageName().equals(PACKAGE)
        || !KubernetesObject.class.isAssignableFrom(model)
        || !name.matches()) {
      return Optional.empty();
    }
    String kind = name.group(3);
    String group =
        "Events".equals(name.group(1)) ? "events.k8s.io" : BuiltInKinds.groupOf(kind).orElse("");
    return Optional.of(GroupVersionKind.of(group, name.group(2).toLowerCase(Locale.ROOT), kind));
  }
}
