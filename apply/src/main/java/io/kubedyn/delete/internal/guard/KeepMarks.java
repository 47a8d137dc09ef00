package io.kubedyn.delete.internal.guard;

import io.kubedyn.core.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The marks by which users tell kubedyn and other tools to keep an object. */
public final class KeepMarks {
  /** Argo CD has one mark for prunes and another for uninstalls. */
  public enum Purpose {
    PRUNE("prune"),
    UNINSTALL("delete"),
    RECREATION("prune|delete");

    private final Pattern argoOption;

    Purpose(String options) {
      this.argoOption = Pattern.compile("(?i)(" + options + ")=(false|confirm)");
    }
  }

  private static final String ARGO = "argocd.argoproj.io/sync-options";
  private static final String FLUX = "kustomize.toolkit.fluxcd.io/prune";

  private static final List<Map.Entry<String, String>> ANNOTATIONS =
      List.of(
          Map.entry("kubedyn.io/prune", "disabled"),
          Map.entry("helm.sh/resource-policy", "keep"),
          Map.entry(FLUX, "disabled"),
          Map.entry("cli-utils.sigs.k8s.io/on-remove", "keep"),
          Map.entry("client.lifecycle.config.k8s.io/deletion", "detach"),
          Map.entry("kapp.k14s.io/delete-strategy", "orphan"));

  private KeepMarks() {}

  /** The object's keep mark in words. Letter case and blanks are ignored, as Helm ignores them. */
  public static Optional<String> find(KubeObject object, Purpose purpose) {
    Map<String, String> annotations = object.annotations();
    for (Map.Entry<String, String> mark : ANNOTATIONS) {
      if (mark.getValue().equalsIgnoreCase(annotations.getOrDefault(mark.getKey(), "").strip())) {
        return Optional.of("the annotation " + mark.getKey() + "=" + mark.getValue());
      }
    }
    if ("disabled".equalsIgnoreCase(object.labels().get(FLUX))) {
      return Optional.of("the label " + FLUX + "=disabled");
    }
    return Stream.of(annotations.getOrDefault(ARGO, "").split(",", -1))
        .map(String::strip)
        .filter(purpose.argoOption.asMatchPredicate())
        .findFirst()
        .map(option -> option + " in the annotation " + ARGO);
  }
}
