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
import java.util.Set;
import java.util.stream.Stream;

/**
 * An object that is run at an event in a bundle's life, and is no part of it.
 *
 * @param order Helm's weight, or Argo CD's wave
 */
public record Hook(
    KubeObject object, Set<Event> events, int order, Set<DeletePolicy> policies, boolean ofArgo) {

  private static final String HELM_POLICY = "helm.sh/hook-delete-policy";
  private static final String ARGO_POLICY = "argocd.argoproj.io/hook-delete-policy";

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
   * Reads an object that is a hook.
   *
   * @throws InvalidInputException if an annotation is malformed
   */
  static Hook of(KubeObject object) {
    Map<String, String> notes = object.annotations();
    if (notes.containsKey(Dependencies.DEPENDS_ON)) {
      throw new InvalidInputException(
          "a hook cannot have " + Dependencies.DEPENDS_ON + "; give it a weight or a wave");
    }
    boolean argo = isOfArgo(object);
    Set<DeletePolicy> policies =
        (argo ? Stream.of(HELM_POLICY, ARGO_POLICY) : Stream.of(HELM_POLICY))
            .flatMap(
                key ->
                    Annotations.words(notes.getOrDefault(key, ""))
                        .map(word -> constant(key, word, List.of(DeletePolicy.values()))))
            .collect(toSet());
    // To Helm, a policy that is given and empty means never to delete.
    boolean isDefault = policies.isEmpty() && (argo || !notes.containsKey(HELM_POLICY));
    return new Hook(
        object,
        eventsOf(object),
        Annotations.integer(
            object,
            argo && notes.containsKey(Dependencies.WAVE)
                ? Dependencies.WAVE
                : "helm.sh/hook-weight"),
        isDefault ? Set.of(DeletePolicy.BEFORE_HOOK_CREATION) : policies,
        argo);
  }

  /** Argo CD's annotation overrides Helm's. Throws if it is malformed. */
  static Set<Event> eventsOf(KubeObject object) {
    boolean argo = isOfArgo(object);
    String key = argo ? Annotations.ARGO_HOOK : Annotations.HELM_HOOK;
    List<Event> known =
        Stream.of(Event.values())
            .filter(event -> argo ? OF_ARGO.contains(event) : event.compareTo(Event.TEST) <= 0)
            .toList();
    return Annotations.hookEvents(object, key)
        .map(word -> constant(key, word.replaceFirst("^test-(success|failure)$", "test"), known))
        .collect(toCollection(() -> EnumSet.noneOf(Event.class)));
  }

  /** Whether it may have a member's name: the member is written after it, or is going anyway. */
  boolean mayShareName() {
    return EnumSet.of(
            Event.PRE_INSTALL,
            Event.PRE_UPGRADE,
            Event.PRE_ROLLBACK,
            Event.PRE_SYNC,
            Event.PRE_DELETE,
            Event.POST_DELETE)
        .containsAll(events);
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

  private static boolean isOfArgo(KubeObject object) {
    return Annotations.hookEvents(object, Annotations.ARGO_HOOK).findAny().isPresent();
  }
}
