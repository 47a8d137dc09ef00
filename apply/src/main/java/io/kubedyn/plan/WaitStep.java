package io.kubedyn.plan;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import io.kubedyn.apply.Action;
import io.kubedyn.apply.Change;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.Failures;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.plan.Targets.Site;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Verdict;
import io.kubedyn.wait.WaitFailedException;
import io.kubedyn.wait.WaitReport;
import io.kubedyn.wait.WaitTimeoutException;
import io.kubedyn.wait.Waiter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One wait of one run: a single call of a {@link Waiter}, and the captures. */
final class WaitStep {
  private final PlanRun plan;
  private final Wait wait;
  private final Site site;
  private final String namespace;
  private final long start = System.nanoTime();
  private final Map<String, String> captured = new LinkedHashMap<>();
  private String subject;
  private boolean met;
  private String reason = "";

  WaitStep(PlanRun plan, Wait wait, Site site, String namespace) {
    this.namespace = namespace;
    this.plan = plan;
    this.wait = wait;
    this.site = site;
    this.subject = wait.toString();
  }

  /**
   * Waits and captures.
   *
   * @param appliedHere whether the changes were made in the target that this wait looks into
   */
  void run(List<Change> changes, boolean appliedHere) {
    try {
      WaitReport report = await(changes, appliedHere);
      List<KubeObject> objects = report.objects();
      met = true;
      reason =
          report.unverified().isEmpty() ? "" : "unverified: " + Wait.describe(report.unverified());
      wait.fields.captures.forEach((name, path) -> capture(name, path, objects));
    } catch (Throwable thrown) {
      RuntimeException e = Failures.unchecked("its function threw", thrown);
      reason = PlanRun.describe(e);
      boolean unmet = e instanceof WaitTimeoutException || e instanceof WaitFailedException;
      if (!unmet || !(wait.fields.bestEffort || plan.isDryRun())) {
        throw e;
      }
      PlanRun.stopIfInterrupted();
      wait.fields
          .captures
          .keySet()
          .forEach(name -> lack(name, "the wait for " + subject + " was not met"));
    }
  }

  WaitResult result(boolean before) {
    return new WaitResult(
        subject, before, met, reason, captured, Duration.ofNanos(System.nanoTime() - start));
  }

  /**
   * Adds that a failed phase ends the wait. The condition goes first, so that one can wait for that
   * very phase, and one that absence meets is left alone, as failed objects get deleted too.
   */
  static Condition endingOnFailure(Condition condition) {
    return object -> {
      Verdict verdict = requireNonNull(condition.evaluate(object), "a condition returned null");
      // These tell of their failure by a condition, and have no phase.
      boolean workload =
          object
              .filter(o -> Set.of("Job.batch", "Deployment.apps").contains(o.gvk().groupKind()))
              .isPresent();
      Verdict health = (workload ? Conditions.ready() : Conditions.notFailed()).evaluate(object);
      return verdict.isPending()
              && health.isFailed()
              && !condition.evaluate(Optional.empty()).isMet()
          ? health
          : verdict;
    };
  }

  private WaitReport await(List<Change> changes, boolean appliedHere) {
    boolean dryRun = plan.isDryRun();
    Waiter ofThePlan = plan.secrets.guard(site.applier()).waiter().defaultNamespace(namespace);
    Waiter waiter = dryRun ? ofThePlan.unexplained() : ofThePlan;
    Duration timeout = dryRun ? Duration.ZERO : wait.fields.timeout;
    Condition given = endingOnFailure(waiter.supplied(wait.condition));
    Condition condition =
        !dryRun
            ? given
            : object ->
                object.filter(live -> site.session().group().wouldRecreate(live.ref())).isPresent()
                    ? Verdict.pending("it would be recreated")
                    : given.evaluate(object);
    if (wait.subject instanceof Wait.Selected selected) {
      return waiter.awaitAll(selected.selection(), condition, timeout);
    }
    if (wait.subject instanceof Wait.Named named) {
      List<ObjectRef> refs = named.refs().apply(plan.values);
      subject = Wait.describe(refs);
      Map<ObjectRef, Condition> conditions = new LinkedHashMap<>();
      refs.forEach(ref -> conditions.put(ref, condition));
      return waiter.awaitAll(conditions, timeout);
    }
    String kind = ((Wait.Applied) wait.subject).gvk().groupKind();
    // A UID means nothing in another target, and a dry run's is made up.
    boolean byUid = appliedHere && !dryRun;
    List<KubeObject> objects =
        changes.stream()
            .filter(change -> change.ref().gvk().groupKind().equals(kind))
            .filter(change -> change.hook().isEmpty() && change.action() != Action.SKIPPED)
            .map(change -> change.object().filter(o -> byUid).orElseGet(() -> byName(change.ref())))
            .toList();
    return waiter.awaitAll(objects, condition, timeout);
  }

  private static KubeObject byName(ObjectRef ref) {
    KubeObject object = KubeObject.of(ref.gvk().apiVersion(), ref.gvk().kind(), ref.name());
    return ref.namespace().map(object::withNamespace).orElse(object);
  }

  private void capture(String name, FieldPath path, List<KubeObject> objects) {
    String cannot = "cannot capture \"" + name + "\": ";
    if (objects.size() != 1) {
      throw new InvalidInputException(
          cannot + "it needs one object, but " + objects.size() + " met the wait for " + subject);
    }
    KubeObject object = objects.get(0);
    JsonElement field = object.get(path).filter(value -> !value.isJsonNull()).orElse(null);
    if (field == null) {
      String why = object.ref() + " has no " + path;
      if (!plan.isDryRun()) {
        throw new InvalidInputException(cannot + why + "; wait for a condition that implies it");
      }
      // The write that was only previewed may be what sets the field.
      reason = cannot + why;
      lack(name, why);
      return;
    }
    String value = field.isJsonPrimitive() ? field.getAsString() : Json.write(field);
    boolean secret = object.gvk().groupKind().equals("Secret");
    if (secret
        && !List.of(FieldPath.of("metadata", "name"), FieldPath.of("metadata", "namespace"))
            .contains(path)) {
      plan.secrets.add(field);
    }
    plan.values = plan.values.with(name, value);
    captured.put(name, secret ? Secrets.MASK : value);
  }

  private void lack(String name, String why) {
    plan.values = plan.values.lacking(name, why);
  }
}
