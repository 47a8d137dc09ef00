package io.kubedyn.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.kubedyn.OnCluster;
import io.kubedyn.apply.Applier;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.OwnerReference;
import io.kubedyn.wait.Conditions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * On random owner graphs with random failed reads, nothing protected is deleted, directly or by the
 * garbage collector. {@code -Dkubedyn.graphs.seeds=N} tries more of them.
 */
class OwnerGraphsIT extends OnCluster {
  private static final int OBJECTS = 14;
  private static final List<String> PLAIN_KINDS =
      List.of("ConfigMap", "Secret", "ServiceAccount", "Endpoints");

  private enum Role {
    DROPPED,
    DROPPED_AND_MARKED,
    STAYING,
    STRANGER,
    MARKED_STRANGER,
    CLAIM
  }

  private record Node(KubeObject manifest, KubeObject live, Role role) {}

  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("kubedyn.graphs.seeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void nothingProtectedIsDeleted(int seed) throws IOException {
    Random random = new Random(seed * 7919L);
    List<Node> nodes = build(random);
    List<KubeObject> staying = manifests(nodes, Role.STAYING);
    List<KubeObject> dropped = manifests(nodes, Role.DROPPED, Role.DROPPED_AND_MARKED);
    boolean prune = seed % 2 == 0;
    Predicate<Node> isProtected =
        node -> node.role() != Role.DROPPED && node.role() != Role.STRANGER;

    try (ScriptedProxy proxy = new ScriptedProxy(plane, namespace, folder)) {
      Supplier<?> call =
          prune
              ? () -> proxy.kube.applier().prune(namespace, "set").apply(staying)
              : seed % 4 == 1
                  ? () -> proxy.kube.applier().delete(dropped)
                  : () -> proxy.kube.allKinds().selecting("dropped").delete();
      // Each round fails other reads, but no read of the parent, which would leave its lock to
      // expire.
      for (int round = 0; round < 4; round++) {
        long salt = random.nextLong();
        proxy.refuse(
            request -> {
              int draw =
                  new SplittableRandom(salt + request.replace(namespace, "").hashCode())
                      .nextInt(18);
              return request.matches("GET .*/namespaces/(?!.*/set$).*")
                      && !request.contains("watch=")
                      && draw < 3
                  ? List.of(429, 500, 503).get(draw)
                  : 0;
            });
        assertThat(catchThrowable(call::get))
            .satisfiesAnyOf(
                e -> assertThat(e).isNull(), e -> assertThat(e).isInstanceOf(KubeException.class));
      }
      proxy.refuse(request -> 0);
      var unused = call.get();
    }

    Set<String> gone = goneOrGarbage(nodes);
    kube.waiter()
        .awaitAll(
            nodes.stream().map(Node::live).filter(live -> gone.contains(uid(live))).toList(),
            Conditions.deleted(),
            Duration.ofMinutes(1));
    assertThat(nodes).filteredOn(isProtected).noneMatch(node -> gone.contains(uid(node.live())));
    // The guard must not pass by sparing everything.
    assertThat(nodes)
        .filteredOn(
            node ->
                node.role() == Role.DROPPED
                    && descendants(nodes, node).stream().noneMatch(isProtected))
        .isNotEmpty()
        .allMatch(node -> gone.contains(uid(node.live())));
  }

  /** Each object has up to two owners among those before it. The last two own nothing. */
  private List<Node> build(Random random) {
    List<Node> nodes = new ArrayList<>();
    Applier set = kube.applier().prune(namespace, "set");
    List<Role> roles =
        new ArrayList<>(
            random
                .ints(OBJECTS, 0, 9)
                .mapToObj(
                    draw ->
                        draw < 6 ? Role.values()[draw] : draw == 6 ? Role.STRANGER : Role.DROPPED)
                .toList());
    roles.addAll(List.of(Role.DROPPED, Role.STAYING));
    List<KubeObject> manifests =
        IntStream.range(0, roles.size())
            .mapToObj(i -> manifest(roles.get(i), "n" + i, random))
            .toList();
    Predicate<Integer> isMember = i -> roles.get(i).compareTo(Role.STAYING) <= 0;
    set.apply(
        IntStream.range(0, roles.size()).boxed().filter(isMember).map(manifests::get).toList());
    for (int i = 0; i < roles.size(); i++) {
      KubeObject[] owners =
          i == 0
              ? new KubeObject[0]
              : random
                  .ints(random.nextInt(3), 0, Math.min(i, OBJECTS))
                  .distinct()
                  .mapToObj(owner -> nodes.get(owner).live())
                  .toArray(KubeObject[]::new);
      KubeObject manifest = manifests.get(i);
      KubeObject live =
          isMember.test(i)
              ? kube.resource(manifest).edit(stored -> ownedBy(stored, owners))
              : kube.resource(ownedBy(manifest, owners)).create();
      nodes.add(new Node(manifest, live, roles.get(i)));
    }
    return nodes;
  }

  private static KubeObject manifest(Role role, String name, Random random) {
    KubeObject plain =
        KubeObject.of(
            "v1", PLAIN_KINDS.get(random.nextInt(role == Role.MARKED_STRANGER ? 2 : 4)), name);
    return switch (role) {
      case DROPPED -> plain.withLabel("dropped", "yes");
      case DROPPED_AND_MARKED ->
          plain.withLabel("dropped", "yes").withAnnotation("helm.sh/resource-policy", "keep");
      case MARKED_STRANGER -> plain.withAnnotation("helm.sh/resource-policy", "keep");
      case CLAIM -> claim(name);
      case STAYING, STRANGER -> plain;
    };
  }

  /** What is gone or going, and what the collector will take once it has caught up. */
  private Set<String> goneOrGarbage(List<Node> nodes) {
    Set<String> gone = new HashSet<>();
    for (Node node : nodes) {
      List<OwnerReference> owners = node.live().ownerReferences();
      if (kube.resource(node.manifest())
              .get()
              .filter(live -> live.uid().equals(node.live().uid()) && !live.isBeingDeleted())
              .isEmpty()
          || (!owners.isEmpty() && owners.stream().allMatch(owner -> gone.contains(owner.uid())))) {
        gone.add(uid(node.live()));
      }
    }
    return gone;
  }

  private static List<Node> descendants(List<Node> nodes, Node root) {
    Set<String> uids = new HashSet<>(Set.of(uid(root.live())));
    return nodes.stream()
        .filter(
            node ->
                node.live().ownerReferences().stream().anyMatch(owner -> uids.contains(owner.uid()))
                    && uids.add(uid(node.live())))
        .toList();
  }

  private static List<KubeObject> manifests(List<Node> nodes, Role... roles) {
    return nodes.stream()
        .filter(node -> List.of(roles).contains(node.role()))
        .map(Node::manifest)
        .toList();
  }

  private static String uid(KubeObject object) {
    return object.uid().orElseThrow();
  }
}
