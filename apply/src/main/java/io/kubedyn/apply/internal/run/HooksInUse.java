package io.kubedyn.apply.internal.run;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.input.Hook.Event;
import io.kubedyn.apply.internal.input.Input;
import io.kubedyn.apply.internal.input.Member;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.guard.ConfigInUse;
import io.kubedyn.delete.internal.guard.ConfigReferences;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the hooks that a repeated install must not write again. The workloads of the earlier try
 * may have set up their data with what such a hook generated.
 */
final class HooksInUse {
  private static final GroupVersionKind CLAIM = GroupVersionKind.of("v1", "PersistentVolumeClaim");

  private HooksInUse() {}

  /**
   * Any Secret counts once there is a workload, or a claim that one has left. A ConfigMap often
   * holds a hook's script, which a retry must be able to correct, so it counts only if a workload
   * uses it. Throws if a read fails.
   */
  static Set<Identity> find(Execution run, Input input) {
    List<KubeObject> left =
        live(
            run,
            input.hooks().stream()
                .filter(HooksInUse::isWrittenOnce)
                .map(hook -> hook.object().ref()));
    if (left.isEmpty()) {
      return Set.of();
    }
    // The inventory also knows those that the input has dropped or renamed.
    List<KubeObject> workloads =
        live(
            run,
            Stream.concat(
                    input.members().stream().map(Member::ref),
                    run.inventory.members().stream().map(KubeObject::ref))
                .filter(ref -> Stage.of(ref.gvk()).mayRunPods())
                .distinct());
    boolean mayHaveData = !workloads.isEmpty() || hasClaims(run, input);
    Stream<Identity> secrets =
        left.stream()
            .filter(hook -> hook.kind().equals("Secret") && mayHaveData)
            .map(hook -> Identity.of(hook.ref()));
    return Stream.concat(
            secrets, ConfigInUse.byKept(run.cluster, workloads, left).keySet().stream())
        .collect(toSet());
  }

  private static boolean hasClaims(Execution run, Input input) {
    try {
      return !live(run, input.members().stream().flatMap(HooksInUse::firstClaims)).isEmpty();
    } catch (ForbiddenException e) {
      return true;
    }
  }

  /** The member if it is a claim, and those of a StatefulSet's first pod. */
  private static Stream<ObjectRef> firstClaims(Member member) {
    ObjectRef ref = member.ref();
    String pod = ref.name() + "-" + member.object().integer("spec.ordinals.start").orElse(0);
    return ref.gvk().equals(CLAIM)
        ? Stream.of(ref)
        : Json.objects(member.object().get("spec.volumeClaimTemplates").orElse(null)).stream()
            .filter(template -> ref.gvk().groupKind().equals("StatefulSet.apps"))
            .map(template -> Json.text(template, "metadata", "name") + "-" + pod)
            .map(name -> ObjectRef.of(CLAIM, ref.namespace().orElse(""), name));
  }

  private static boolean isWrittenOnce(Hook hook) {
    return ConfigReferences.isConfig(hook.object().ref())
        && !Collections.disjoint(hook.events(), Set.of(Event.PRE_INSTALL, Event.POST_INSTALL))
        && Collections.disjoint(hook.events(), Set.of(Event.PRE_UPGRADE, Event.POST_UPGRADE));
  }

  private static List<KubeObject> live(Execution run, Stream<ObjectRef> refs) {
    return refs.flatMap(
            ref ->
                run
                    .cluster
                    .typeInAnyVersion(ref.gvk())
                    .flatMap(
                        type ->
                            ResourceClient.of(run.cluster.connection(), type)
                                .beside(ref)
                                .get(ref.name()))
                    .stream())
        .toList();
  }
}
