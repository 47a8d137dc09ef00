package io.kubedyn.delete.internal.guard;

import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.order.Annotations;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The marks by which users tell kubedyn and other tools to keep an object. */
public final class KeepMarks {
  /** Argo CD has one mark for prunes and another for uninstalls. */
  public enum Purpose {
    PRUNE("prune"),
    UNINSTALL("delete"),
    /** A hook's own mark does not count. Those of what would go with it do. */
    HOOK("delete"),
    RECREATION("prune|delete");

    private final Pattern argoOption;

    Purpose(String options) {
      this.argoOption = Pattern.compile("(?i)(" + options + ")=(false|confirm)");
    }
  }

  /** Flux takes these as annotations or as labels. */
  private static final List<Map.Entry<String, String>> FLUX =
      List.of(
          Map.entry("kustomize.toolkit.fluxcd.io/prune", "disabled"),
          Map.entry("kustomize.toolkit.fluxcd.io/reconcile", "disabled"),
          Map.entry("kustomize.toolkit.fluxcd.io/ssa", "Ignore"));

  private static final List<Map.Entry<String, String>> ANNOTATIONS =
      List.of(
          Map.entry("kubedyn.io/prune", "disabled"),
          Map.entry("helm.sh/resource-policy", "keep"),
          Map.entry("cli-utils.sigs.k8s.io/on-remove", "keep"),
          Map.entry("client.lifecycle.config.k8s.io/deletion", "detach"),
          Map.entry("kapp.k14s.io/delete-strategy", "orphan"));

  private KeepMarks() {}

  /** The object's keep mark in words. Letter case and blanks are ignored, as Helm ignores them. */
  public static Optional<String> find(KubeObject object, Purpose purpose) {
    Map<String, String> annotations = object.annotations();
    return find(annotations, ANNOTATIONS, "annotation")
        .or(() -> find(annotations, FLUX, "annotation"))
        .or(() -> find(object.labels(), FLUX, "label"))
        .or(
            () ->
                Annotations.words(annotations.getOrDefault(Annotations.ARGO_OPTIONS, ""))
                    .filter(purpose.argoOption.asMatchPredicate())
                    .findFirst()
                    .map(option -> option + " in the annotation " + Annotations.ARGO_OPTIONS));
  }

  private static Optional<String> find(
      Map<String, String> values, List<Map.Entry<String, String>> marks, String what) {
    return marks.stream()
        .filter(
            mark ->
                mark.getValue().equalsIgnoreCase(values.getOrDefault(mark.getKey(), "").strip()))
        .findFirst()
        .map(mark -> "the " + what + " " + mark.getKey() + "=" + mark.getValue());
  }
}
