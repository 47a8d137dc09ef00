package io.kubedyn.apply.internal.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubedyn.apply.internal.input.Input;
import io.kubedyn.apply.internal.input.Member;
import io.kubedyn.apply.internal.input.Preflight;
import io.kubedyn.apply.internal.input.SortedInput;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Dependencies;
import io.kubedyn.internal.order.Stage;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Small inputs for the planners, written as words. */
final class Bundles {
  private static final Map<String, String> KINDS =
      Map.of(
          "ns",
          "v1 Namespace",
          "cm",
          "v1 ConfigMap",
          "sa",
          "v1 ServiceAccount",
          "job",
          "batch/v1 Job",
          "deploy",
          "apps/v1 Deployment",
          "webhook",
          "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration");

  private Bundles() {}

  /**
   * Objects are separated by semicolons. Each is {@code kind/name}, and then its annotations in
   * short forms such as {@code wave=1}.
   */
  static List<KubeObject> objects(String text) {
    return Stream.of(text.split(";", -1)).map(String::strip).map(Bundles::object).toList();
  }

  static Input input(String text) {
    SortedInput sorted = new SortedInput(objects(text), Preflight.Order.FOLLOWED);
    Dependencies order = new Dependencies(sorted.members());
    assertThat(sorted.faults()).isEmpty();
    assertThat(order.faults()).isEmpty();
    return new Input(
        sorted.members().stream()
            .map(object -> new Member(object, object.ref(), Stage.of(object.gvk())))
            .sorted(Comparator.comparing(Member::identity, order.order()))
            .toList(),
        sorted.hooks(),
        order,
        new Bundle(sorted.members()));
  }

  /** The batches on one line. */
  static String batches(StepGraph graph) {
    return graph.toString().replace("\n", " > ");
  }

  private static KubeObject object(String text) {
    List<String> words = List.of(text.split(" +", -1));
    KubeObject object = named(words.get(0));
    for (String word : words.subList(1, words.size())) {
      String[] pair = word.split("=", 2);
      object =
          switch (pair[0]) {
            case "wave" -> object.withAnnotation(Dependencies.WAVE, pair[1]);
            case "needs" ->
                object.withAnnotation(Dependencies.DEPENDS_ON, reference(named(pair[1])));
            case "helm" -> object.withAnnotation("helm.sh/hook", pair[1]);
            case "weight" -> object.withAnnotation("helm.sh/hook-weight", pair[1]);
            case "policy" ->
                object
                    .withAnnotation("helm.sh/hook-delete-policy", pair[1])
                    .withAnnotation("argocd.argoproj.io/hook-delete-policy", pair[1]);
            case "argo" -> object.withAnnotation("argocd.argoproj.io/hook", pair[1]);
            default -> throw new IllegalArgumentException(word);
          };
    }
    return object;
  }

  private static KubeObject named(String word) {
    String[] parts = word.split("/", 2);
    String[] type = KINDS.get(parts[0]).split(" ", 2);
    KubeObject object = KubeObject.of(type[0], type[1], parts[1]);
    return Set.of("ns", "webhook").contains(parts[0]) ? object : object.withNamespace("shop");
  }

  private static String reference(KubeObject object) {
    return object.gvk().group()
        + object.namespace().map(name -> "/namespaces/" + name).orElse("")
        + "/"
        + object.kind()
        + "/"
        + object.name();
  }
}
