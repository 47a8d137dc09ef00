package io.kubedyn.model;

import io.kubedyn.model.Item.Kind;
import io.kubedyn.model.Version.Flaw;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** Makes bundles and histories from a seed. */
final class Generator {
  private static final List<String> HELM_EVENTS =
      List.of(
          "pre-install",
          "post-install",
          "pre-upgrade",
          "post-upgrade",
          "pre-install,pre-upgrade",
          "post-install,post-upgrade",
          "pre-delete",
          "post-delete",
          "test");
  private static final List<String> ROLLBACK_EVENTS = List.of("pre-rollback", "post-rollback");
  private static final List<String> ARGO_EVENTS =
      List.of("PreSync", "Sync", "PostSync", "SyncFail", "PreDelete", "PostDelete");
  private static final List<String> POLICIES =
      List.of(
          "before-hook-creation",
          "before-hook-creation,hook-succeeded",
          "hook-succeeded",
          "hook-failed",
          "");
  private static final List<Kind> PLAIN_KINDS =
      List.of(Kind.CONFIG_MAP, Kind.SECRET, Kind.CLAIM, Kind.DEPLOYMENT, Kind.STATEFUL_SET);

  private final Random random;
  private final boolean forHelm;
  private final List<Kind> kinds = new ArrayList<>(PLAIN_KINDS);
  private int versions;
  private boolean hasRollbackHooks;

  /**
   * {@code forHelm} leaves out what the manual lists as different from Helm, and all that disturbs
   * a run.
   */
  Generator(long seed, boolean forHelm) {
    this.hasRollbackHooks = !forHelm;
    // Random's first numbers are alike for seeds that are close.
    this.random = new Random(new java.util.SplittableRandom(seed).nextLong());
    this.forHelm = forHelm;
    if (!forHelm) {
      kinds.addAll(List.of(Kind.IMMUTABLE_SECRET, Kind.JOB));
      if (chance(12)) {
        kinds.add(Kind.CUSTOM);
      }
    }
  }

  List<Move> history() {
    List<Move> moves = new ArrayList<>();
    for (int left = 3 + random.nextInt(3); left > 0; left--) {
      String bundle = forHelm || chance(75) ? "a" : "b";
      int roll = moves.isEmpty() ? 0 : random.nextInt(100);
      if (roll < 65) {
        moves.add(
            deploy(
                bundle, moves.isEmpty() || moves.get(moves.size() - 1) instanceof Move.Uninstall));
      } else if (roll < 85 || forHelm) {
        moves.add(new Move.Uninstall(bundle, forHelm || chance(75), fault()));
      } else {
        moves.add(meddle());
        moves.add(deploy(bundle, false));
      }
    }
    return moves;
  }

  /** Steps on one release. What Helm leaves after a failure is for kubedyn to clean up. */
  List<Move> releaseHistory() {
    List<Move> moves = new ArrayList<>();
    hasRollbackHooks = true;
    boolean helmFailed = false;
    for (int left = 3 + random.nextInt(3); left > 0; left--) {
      boolean byHelm = !helmFailed && chance(45);
      Move.Fault fault = byHelm || chance(50) ? Move.Fault.NONE : certainFault();
      int roll = moves.isEmpty() ? 0 : random.nextInt(100);
      Flaw flaw = moves.isEmpty() || chance(65) ? Flaw.NONE : Flaw.LAST_HOOK;
      Move move =
          roll < 60
              ? new Move.Deploy("a", version("a", flaw), false, true, fault)
              : roll < 85
                  ? new Move.Rollback(random.nextInt(100), fault)
                  : new Move.Uninstall("a", false, fault);
      helmFailed =
          (helmFailed && move instanceof Move.Rollback)
              || (byHelm && roll < 60 && flaw != Flaw.NONE);
      moves.add(byHelm ? new Move.ByHelm(move) : move);
    }
    return moves;
  }

  private Move.Meddle meddle() {
    return new Move.Meddle(pick(List.of(Move.Meddle.Act.values())), random.nextInt(100));
  }

  private Move deploy(String bundle, boolean isFirst) {
    Flaw flaw =
        chance(isFirst ? 80 : 50) || (forHelm && isFirst)
            ? Flaw.NONE
            : forHelm
                ? Flaw.LAST_HOOK
                : pick(
                    List.of(
                        Flaw.FIRST_HOOK, Flaw.INVALID_MEMBER, Flaw.STUCK_WORKLOAD, Flaw.LAST_HOOK));
    return new Move.Deploy(
        bundle,
        version(bundle, flaw),
        !forHelm && chance(20),
        flaw == Flaw.STUCK_WORKLOAD || (forHelm ? flaw != Flaw.NONE : chance(65)),
        fault());
  }

  Version version(String bundle, Flaw flaw) {
    List<Item> items = new ArrayList<>();
    for (Kind kind : kinds) {
      if (chance(45) || (items.isEmpty() && kind == Kind.DEPLOYMENT)) {
        // The second bundle sometimes asks for the first one's objects.
        String owner = bundle.equals("b") && chance(30) ? "a" : bundle;
        Item item =
            new Item(
                kind,
                owner + "-" + kind.name().toLowerCase(Locale.ROOT).replace('_', '-'),
                Map.of());
        // A keep mark forbids a recreation.
        item =
            chance(12) && kind != Kind.JOB && kind != Kind.IMMUTABLE_SECRET
                ? item.with("helm.sh/resource-policy", "keep")
                : item;
        items.add(
            chance(20)
                ? item.with("argocd.argoproj.io/sync-wave", pick(List.of("-1", "1")))
                : item);
        if (kind == Kind.CUSTOM) {
          items.add(new Item(Kind.CRD, World.CRD, Map.of()));
        }
      }
    }
    List<Integer> weights = new ArrayList<>(List.of(-3, -2, -1, 1, 2, 3));
    Collections.shuffle(weights, random);
    for (int number = random.nextInt(5); number > 0; number--) {
      items.add(hook(bundle + "-hook-" + number, weights.get(number)));
    }
    // Few random hooks would be due in an uninstall that dies.
    items.add(
        new Item(
            Kind.CONFIG_MAP,
            bundle + "-hook-last",
            Map.of("helm.sh/hook", "post-delete", "helm.sh/hook-weight", "4")));
    return new Version(++versions, items, flaw);
  }

  private Item hook(String name, int weight) {
    Kind kind = chance(25) ? Kind.JOB : Kind.CONFIG_MAP;
    boolean ofArgo = !forHelm && chance(25);
    return new Item(kind, name + (kind == Kind.JOB ? "-job" : ""), Map.of())
        .with(
            ofArgo ? "argocd.argoproj.io/hook" : "helm.sh/hook",
            pick(
                ofArgo
                    ? ARGO_EVENTS
                    : hasRollbackHooks && chance(20) ? ROLLBACK_EVENTS : HELM_EVENTS))
        .with("helm.sh/hook-weight", "" + weight)
        .with("helm.sh/hook-delete-policy", pick(forHelm ? POLICIES.subList(0, 2) : POLICIES));
  }

  private Move.Fault fault() {
    return forHelm || chance(40) ? Move.Fault.NONE : certainFault();
  }

  Move.Fault certainFault() {
    return new Move.Fault(
        chance(70) ? Move.Fault.Type.KILL : Move.Fault.Type.LOST_ANSWER,
        1 + random.nextInt(chance(60) ? 7 : 18));
  }

  boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
