package io.kubedyn.apply.internal.input;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.order.Annotations;
import io.kubedyn.internal.order.Dependencies;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An object that is run at an event in a bundle's life, and is no part of it.
 *
 * @param order Helm's weight, or Argo CD's wave
 */
public record Hook(
    KubeObject object, Set<Event> events, int order, Set<DeletePolicy> policies, boolean ofArgo) {
  static final String HELM = "helm.sh/hook";
  static final String ARGO = "argocd.argoproj.io/hook";

  /** When a hook runs. */
  public enum Event {
    PRE_INSTALL,
    POST_INSTALL,
    PRE_UPGRADE,
    POST_UPGRADE,
    PRE_ROLLBACK,
    POST_ROLLBACK,
    PRE_DELETE,
    POST_DELETE,
    TEST,
    PRE_SYNC,
    SYNC,
    POST_SYNC,
    SYNC_FAIL,
    SKIP;

    /** Whether it is a step of an apply that succeeds. */
    boolean isOfApply() {
      return EnumSet.of(
              PRE_INSTALL, POST_INSTALL, PRE_UPGRADE, POST_UPGRADE, PRE_SYNC, SYNC, POST_SYNC)
          .contains(this);
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** When a hook is deleted. */
  public enum DeletePolicy {
    BEFORE_HOOK_CREATION,
    HOOK_SUCCEEDED,
    HOOK_FAILED
  }

  private static final Set<Event> OF_ARGO =
      Set.of(
          Event.PRE_SYNC,
          Event.SYNC,
          Event.POST_SYNC,
          Event.SYNC_FAIL,
          Event.PRE_DELETE,
          Event.POST_DELETE,
          Event.SKIP);

  /** The order in which Helm installs kinds. It decides between hooks of one weight and name. */
  private static final List<String> KINDS =
      List.of(
          ("PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodDisruptionBudget ServiceAccount"
                  + " Secret ConfigMap StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition"
                  + " ClusterRole ClusterRoleBinding Role RoleBinding Service DaemonSet Pod ReplicationController"
                  + " ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService")
              .split(" ", -1));

  public static final Comparator<Hook> ORDER =
      Comparator.comparingInt(Hook::order)
          .thenComparing(hook -> hook.ofArgo() ? "" : hook.object().name())
          .thenComparingInt(
              hook ->
                  KINDS.contains(hook.object().kind())
                      ? KINDS.indexOf(hook.object().kind())
                      : KINDS.size())
          .thenComparing(hook -> hook.object().name());

  /**
   * The object as a hook; empty if it is none.
   *
   * @throws InvalidInputException if an annotation is malformed
   */
  static Optional<Hook> of(KubeObject object) {
    Map<String, String> notes = object.annotations();
    Set<Event> events = eventsOf(object);
    if (events.isEmpty()) {
      return Optional.empty();
    }
    boolean argo = notes.containsKey(ARGO);
    String policyKey =
        argo ? "argocd.argoproj.io/hook-delete-policy" : "helm.sh/hook-delete-policy";
    Set<DeletePolicy> policies =
        Annotations.words(notes.getOrDefault(policyKey, ""))
            .map(word -> constant(policyKey, word, List.of(DeletePolicy.values())))
            .collect(toSet());
    if (notes.containsKey(Dependencies.DEPENDS_ON)) {
      throw new InvalidInputException(
          "a hook cannot have " + Dependencies.DEPENDS_ON + "; give it a weight or a wave");
    }
    return Optional.of(
        new Hook(
            object,
            events,
            Annotations.integer(object, argo ? Dependencies.WAVE : "helm.sh/hook-weight"),
            policies.isEmpty() ? Set.of(DeletePolicy.BEFORE_HOOK_CREATION) : policies,
            argo));
  }

  /** Empty for an object that is no hook. Throws if the annotation is malformed. */
  static Set<Event> eventsOf(KubeObject object) {
    boolean argo = object.annotations().containsKey(ARGO);
    String key = argo ? ARGO : HELM;
    List<Event> known =
        Stream.of(Event.values())
            .filter(event -> argo ? OF_ARGO.contains(event) : event.compareTo(Event.TEST) <= 0)
            .toList();
    // Helm 2's crd-install asked only for what the stages do anyway.
    return Annotations.words(object.annotations().getOrDefault(key, ""))
        .filter(word -> !word.equals("crd-install"))
        .map(word -> constant(key, word.replaceFirst("^test-(success|failure)$", "test"), known))
        .collect(toCollection(() -> EnumSet.noneOf(Event.class)));
  }

  public static boolean isAnnotated(KubeObject object) {
    return object.annotations().containsKey(HELM) || object.annotations().containsKey(ARGO);
  }

  public Hook with(KubeObject prepared) {
    return new Hook(prepared, events, order, policies, ofArgo);
  }

  /** Helm writes {@code hook-failed}, and Argo CD {@code HookFailed}. */
  private static <E extends Enum<E>> E constant(String annotation, String word, List<E> known) {
    return known.stream()
        .filter(
            constant -> constant.name().replace("_", "").equalsIgnoreCase(word.replace("-", "")))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidInputException(
                    annotation + " has the unknown value \"" + word + "\"; fix or remove it"));
  }
}
