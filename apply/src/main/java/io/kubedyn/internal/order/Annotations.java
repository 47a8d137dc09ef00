package io.kubedyn.internal.order;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.normalize.SetMarks;
import java.util.List;
import java.util.stream.Stream;

/** Reads the forms of value that other tools use in their annotations. */
public final class Annotations {
  public static final String HELM_HOOK = "helm.sh/hook";
  public static final String ARGO_HOOK = "argocd.argoproj.io/hook";
  public static final String ARGO_OPTIONS = "argocd.argoproj.io/sync-options";

  private Annotations() {}

  /** The items of a comma-separated list. */
  public static Stream<String> words(String list) {
    return Stream.of(list.split(",", -1)).map(String::strip).filter(word -> !word.isEmpty());
  }

  /** Zero if the annotation is absent. Throws if it is no integer. */
  public static int integer(KubeObject object, String annotation) {
    String text = object.annotations().getOrDefault(annotation, "0");
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException e) {
      throw new InvalidInputException(
          annotation + " must be an integer, but is \"" + text + "\"", e);
    }
  }

  /** Whether an object is a hook, or is marked as never to be applied. */
  public static boolean isHook(KubeObject object) {
    return Stream.of(HELM_HOOK, ARGO_HOOK)
        .anyMatch(key -> hookEvents(object, key).findAny().isPresent());
  }

  /**
   * Without Helm 2's crd-install, which asked only for what the stages do anyway. Argo CD's
   * annotation means nothing on what Helm counts as a member of a release.
   */
  public static Stream<String> hookEvents(KubeObject object, String annotation) {
    return annotation.equals(ARGO_HOOK) && object.get(SetMarks.HELM_RELEASE).isPresent()
        ? Stream.empty()
        : words(object.annotations().getOrDefault(annotation, ""))
            .filter(word -> !word.equals("crd-install"));
  }

  /** Whether Flux's or Argo CD's annotation asks to delete an object and create it anew. */
  public static boolean asksForRecreation(KubeObject object) {
    return "enabled".equalsIgnoreCase(object.annotations().get("kustomize.toolkit.fluxcd.io/force"))
        || words(object.annotations().getOrDefault(ARGO_OPTIONS, ""))
            .toList()
            .containsAll(List.of("Replace=true", "Force=true"));
  }
}
