package io.kubedyn.resource;

import com.google.gson.JsonObject;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.discovery.RestMapper;
import io.kubernetes.client.common.KubernetesObject;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the kind of a user's own model class. */
final class ModelKinds {
  /** As the official generator names them: {@code V1alpha1Widget}. */
  private static final Pattern GENERATED =
      Pattern.compile("(V\\d+(?:(?:alpha|beta)\\d+)?)?([A-Z]\\w*)");

  private ModelKinds() {}

  /** The {@code apiVersion} and {@code kind} that a new instance has, if it has both. */
  static Optional<GroupVersionKind> declaredBy(Class<? extends KubernetesObject> model) {
    try {
      KubernetesObject blank = Models.fromTree(new JsonObject(), model);
      return blank.getApiVersion() == null || blank.getKind() == null
          ? Optional.empty()
          : Optional.of(GroupVersionKind.of(blank.getApiVersion(), blank.getKind()));
    } catch (RuntimeException cannotBeMade) {
      return Optional.empty();
    }
  }

  static ResourceType byClassName(Class<?> model, RestMapper mapper) {
    Matcher name = GENERATED.matcher(model.getSimpleName());
    if (!name.matches()) {
      throw new InvalidInputException(
          "cannot tell the kind of "
              + model.getName()
              + "; give its apiVersion and kind default values");
    }
    ResourceType type = mapper.resolve(name.group(2));
    return name.group(1) == null
        ? type
        : mapper.resolve(
            GroupVersionKind.of(
                type.gvk().group(), name.group(1).toLowerCase(Locale.ROOT), type.gvk().kind()));
  }
}
