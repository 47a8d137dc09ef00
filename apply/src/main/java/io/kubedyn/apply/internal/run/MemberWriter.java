package io.kubedyn.apply.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.input.Member;
import io.kubedyn.apply.internal.input.ServerKnowledge;
import io.kubedyn.apply.internal.inventory.Found;
import io.kubedyn.apply.internal.inventory.OvertakenException;
import io.kubedyn.apply.internal.repair.Blockers;
import io.kubedyn.apply.internal.repair.OwnWebhooks;
import io.kubedyn.apply.internal.write.Entries;
import io.kubedyn.apply.internal.write.Membership;
import io.kubedyn.apply.internal.write.ObjectApplier;
import io.kubedyn.apply.internal.write.Precondition;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.Operations;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.discovery.RestMapper;
import io.kubedyn.internal.journal.Entry;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.journal.Outcome;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.order.Stage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Applies members, concurrently within a batch. A member's failure goes into the journal. For one
 * install.
 */
final class MemberWriter {
  private final Execution run;
  private final Cluster cluster;
  private final Journal journal;
  private final Operations operations;
  private final List<Member> all;
  private final DryRunState dryRunState;
  private final Membership membership;
  private final ObjectApplier applier;
  private final Entries entries;
  private final Blockers blockers;

  /**
   * For each webhook that did not answer, whether applying the input's part of it changed anything.
   */
  private final Map<String, Boolean> revived = new HashMap<>();

  MemberWriter(
      Execution run, List<Member> all, Precondition precondition, DryRunState dryRunState) {
    this.run = run;
    this.cluster = run.cluster;
    this.journal = run.journal;
    this.operations = run.settings.operations();
    this.all = all;
    this.dryRunState = dryRunState;
    this.membership = new Membership(run.writes, run.settings.writes());
    this.applier = new ObjectApplier(run.writes, run.settings.writes(), membership, precondition);
    this.entries = new Entries(cluster, journal.isDryRun(), run.settings.writes());
    this.blockers = run.blockers();
  }

  /**
   * Reads all members.
   *
   * @param refuses whether to record those that are known to fail, and throw the first failure
   */
  Found readAll(boolean refuses) {
    Set<String> served =
        cluster.mapper().types().types().stream()
            .map(type -> type.gvk().groupKind())
            .collect(toSet());
    ServerKnowledge server = new ServerKnowledge(cluster);
    // A kind that the input itself brings has no objects yet.
    Map<GroupVersionKind, ResourceType> types = new HashMap<>();
    all.stream()
        .filter(member -> member.stage() != Stage.AGGREGATED)
        .map(member -> member.ref().gvk())
        .distinct()
        .filter(gvk -> served.contains(gvk.groupKind()))
        .forEach(gvk -> server.type(gvk).ifPresent(type -> types.put(gvk, type)));
    applier.expect(
        all.stream()
            .filter(member -> types.containsKey(member.ref().gvk()))
            .map(Member::object)
            .toList());
    Set<Identity> existing = ConcurrentHashMap.newKeySet();
    List<KubeObject> installed = Collections.synchronizedList(new ArrayList<>());
    operations.forEach(
        all.stream()
            .filter(
                member ->
                    member.stage() != Stage.AGGREGATED
                        && served.contains(member.ref().gvk().groupKind()))
            .toList(),
        member -> {
          ResourceType type = types.get(member.ref().gvk());
          attempt(
                  member.object(),
                  () -> {
                    (type == null
                            ? inServedVersion(member.object())
                            : applier.readAhead(member.object(), type))
                        .ifPresent(
                            live -> {
                              existing.add(member.identity());
                              if (membership.showsInstall(member.object(), live)) {
                                installed.add(live);
                              }
                              if (refuses && type != null) {
                                applier.check(member.object(), type, live);
                              }
                            });
                    return Entry.about(member.object(), Outcome.NOT_ATTEMPTED);
                  })
              .failure()
              .filter(failure -> refuses)
              .ifPresent(failure -> record(member, Entry.failed(member.object(), failure)));
        });
    journal.throwFirstFailure();
    return new Found(existing, installed);
  }

  private Optional<KubeObject> inServedVersion(KubeObject object) {
    return cluster
        .typeInAnyVersion(object.gvk())
        .flatMap(
            type ->
                ResourceClient.of(cluster.connection(), type)
                    .beside(
                        Desired.placed(
                                object, type.isNamespaced(), run.settings.writes().namespace())
                            .ref())
                    .get(object.name()));
  }

  void distrustReads() {
    applier.distrustReads();
  }

  /** Applies the members of one stage, unless they have been applied early. */
  void apply(List<Member> stage) {
    run.within(() -> applyOpen(stage.stream().filter(this::isOpen).toList()));
  }

  private void applyOpen(List<Member> members) {
    if (members.isEmpty() || hasStopped()) {
      return;
    }
    Stage stage = members.get(0).stage();
    List<KubeObject> objects = members.stream().map(Member::object).toList();
    run.progress.stage(stage.description);
    Map<GroupVersionKind, KubeException> unresolved = resolveKinds(stage, objects);
    applier.expect(
        objects.stream().filter(object -> !unresolved.containsKey(object.gvk())).toList());
    operations.forEach(
        members,
        member -> {
          if (!hasStopped()) {
            KubeObject object = member.object();
            KubeException unknown = unresolved.get(object.gvk());
            record(
                member,
                unknown == null
                    ? attemptPastOwnWebhook(member)
                    : failed(
                        object, Failures.reworded(unknown, object + ": " + unknown.getMessage())));
          }
        });
  }

  private boolean isOpen(Member member) {
    return journal.get(Journal.Key.of(member.ref())).isEmpty();
  }

  private void record(Member member, Entry entry) {
    if (journal.isDryRun()) {
      dryRunState.note(member.object(), entry);
    } else if (member.ref().gvk().groupKind().equals(Bundle.CRD)) {
      entry.object().ifPresent(cluster.waiter().evidence()::remember);
    }
    journal.put(Journal.Key.of(member.ref()), entry);
    run.progress.done(entry);
  }

  /**
   * A bundle that fixes its own dead webhook would otherwise never reach the fix, which comes in a
   * later stage.
   */
  private Entry attemptPastOwnWebhook(Member member) {
    KubeObject object = member.object();
    Entry entry = attempt(object);
    String webhook = entry.failure().flatMap(OwnWebhooks::failedIn).orElse(null);
    if (webhook != null && revive(webhook, member.stage())) {
      entry =
          journal.isDryRun()
              ? unvalidated(
                  object,
                  "the webhook " + webhook + " does not answer, and the same input changes it")
              : attempt(object);
    }
    KubeException failure = entry.failure().orElse(null);
    return failure == null ? entry : entry.withFailure(blockers.explain(object, failure));
  }

  private boolean revive(String webhook, Stage blocked) {
    synchronized (revived) {
      return revived.computeIfAbsent(
          webhook,
          name -> {
            boolean changed = false;
            IdentityHashMap<KubeObject, Member> members = new IdentityHashMap<>();
            all.forEach(member -> members.put(member.object(), member));
            for (KubeObject object :
                OwnWebhooks.behind(name, all.stream().map(Member::object).toList())) {
              Member member = requireNonNull(members.get(object));
              if (member.stage().compareTo(blocked) > 0 && isOpen(member)) {
                Entry entry = attempt(object);
                if (entry.outcome() == Outcome.CREATED || entry.outcome() == Outcome.CONFIGURED) {
                  record(
                      member,
                      entry.withRepairs(
                          Settings.plus(
                              entry.repairs(),
                              "applied early, as the webhook " + name + " did not answer")));
                  changed = true;
                }
              }
            }
            if (changed) {
              applier.renewPatience();
            }
            return changed;
          });
    }
  }

  /** Once for each kind, because a miss costs requests. Returns the failures. */
  private Map<GroupVersionKind, KubeException> resolveKinds(Stage stage, List<KubeObject> objects) {
    Map<GroupVersionKind, KubeException> failures = new ConcurrentHashMap<>();
    RestMapper mapper = cluster.mapper();
    operations.forEach(
        objects.stream().map(KubeObject::gvk).distinct().toList(),
        gvk -> {
          try {
            if (stage == Stage.AGGREGATED && !journal.isDryRun()) {
              run.progress.waiting("waiting for " + gvk + " to be served");
              mapper.awaitServed(List.of(gvk), run.settings.writes().patience());
            } else {
              mapper.resolve(gvk);
            }
          } catch (CancelledException e) {
            throw e;
          } catch (KubeException e) {
            failures.put(gvk, e);
          }
        });
    return failures;
  }

  private Entry attempt(KubeObject object) {
    return attempt(object, () -> applier.apply(object));
  }

  private Entry attempt(KubeObject object, Supplier<Entry> work) {
    try {
      return work.get();
    } catch (KubeException e) {
      return failed(object, e);
    } catch (OvertakenException e) {
      throw e;
    } catch (Exception fromAnAmender) {
      // Kotlin, Scala and Groovy throw checked exceptions through any lambda.
      if (fromAnAmender instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      return Entry.failed(object, new KubeException(object + ": " + fromAnAmender, fromAnAmender));
    }
  }

  /** In a dry run, a failure for lack of what the set itself would have created is none. */
  private Entry failed(KubeObject object, KubeException failure) {
    ObjectRef lacking = dryRunState.excuse(object, failure).orElse(null);
    return lacking == null
        ? Entry.failed(object, failure)
        : unvalidated(object, "it needs " + lacking + " from the same input");
  }

  private Entry unvalidated(KubeObject object, String why) {
    boolean clusterScoped =
        run.writes
            .bundle()
            .crdOf(object.gvk())
            .flatMap(crd -> crd.string("spec.scope"))
            .equals(Optional.of("Cluster"));
    KubeObject placed = clusterScoped ? Desired.placed(object, false, "") : object;
    Optional<KubeObject> live = inServedVersion(placed);
    KubeObject desired = applier.amended(placed, live.orElse(null));
    journal.noteRead(new Journal.Read(desired, live));
    return entries.predicted(desired, live.orElse(null)).withMessage(why);
  }

  private boolean hasStopped() {
    if (journal.firstFailure().isEmpty()) {
      return false;
    }
    return !run.settings.continuesOnError()
        || Thread.currentThread().isInterrupted()
        || operations.isClosed()
        || operations.deadline().hasPassed();
  }
}
