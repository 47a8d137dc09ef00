package io.kubedyn.apply.internal.write;

import io.kubedyn.apply.internal.applyset.OtherSets;
import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.ResourceType;
import io.kubedyn.delete.internal.guard.KeepMarks;
import io.kubedyn.delete.internal.guard.Protection;
import io.kubedyn.internal.fields.LocalApply;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.order.Annotations;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Stage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A bundle's members are the objects that it created or adopted. It takes no other bundle's. */
public final class Membership implements Marks {
  static final String REMEDY = "OwnershipPolicy.adopt()";

  private final Inventory inventory;
  private final WriteRules rules;
  private final OtherSets otherSets;
  private final Journal journal;

  public Membership(WriteContext context, WriteRules rules) {
    this.inventory = context.inventory();
    this.rules = rules;
    this.journal = context.journal();
    this.otherSets =
        new OtherSets(
            context.cluster().connection(),
            inventory.location().flatMap(ObjectRef::namespace).orElse(rules.namespace()));
  }

  @Override
  public KubeObject onto(KubeObject desired, Optional<KubeObject> live) {
    KubeObject unmarked =
        desired.get(SetMarks.OUTSIDER).isPresent()
            ? Desired.of(desired.without(SetMarks.OUTSIDER), Map.of())
            : desired;
    if (inventory.location().isEmpty() || inventory.isRecord(desired.ref())) {
      return live.map(found -> withMarksOf(found, unmarked)).orElse(unmarked);
    }
    // The mark is needed because the evidence, which is in managedFields, may go with this write.
    return live.filter(this::staysOutside).isPresent()
        ? unmarked.with(SetMarks.OUTSIDER, "true")
        : inventory.mark(unmarked);
  }

  @Override
  public Optional<String> holderOf(KubeObject live) {
    boolean mayTake = rules.ownership().takesOver() && !rules.refusesOtherSets();
    if (inventory.isExclusive()
        && !Annotations.isHook(live)
        && !live.labels().containsKey(SetMarks.PART_OF)) {
      return mayTake || inventory.hasMember(live)
          ? Optional.empty()
          : Optional.of(ManagedFields.helmRelease(live, Set.of()).orElse("someone else"));
    }
    if (isOfAnotherSet(live) && !mayTake) {
      return Optional.of(otherSets.nameOfSet(live));
    }
    return ManagedFields.helmRelease(live, Set.of(rules.fieldManager()))
        .filter(
            release ->
                !mayTake
                    && ManagedFields.managersOf(live, SetMarks.HELM_RELEASE).stream()
                        .noneMatch(rules.ownership()::adopts));
  }

  @Override
  public void refuseLoss(KubeObject desired, KubeObject live, ResourceType type) {
    if (inventory.location().isEmpty()
        && !rules.ownership().takesOver()
        && desired.labels().containsKey(SetMarks.PART_OF)) {
      new LocalApply(desired, live, rules.fieldManager(), type)
          .dropped().stream()
              .findFirst()
              .ifPresent(
                  field -> {
                    throw ConflictException.refused(
                        desired
                            + " belongs to "
                            + otherSets.nameOfSet(live)
                            + ", and would lose "
                            + field.path()
                            + "; apply it with that set, use another field manager, or use "
                            + REMEDY);
                  });
    }
  }

  public static ConflictException refusal(String holder, KubeObject desired) {
    return ConflictException.refused(
        desired
            + " belongs to "
            + holder
            + "; leave it out of one of the two, or take it over with "
            + REMEDY);
  }

  @Override
  public Optional<String> noteOn(KubeObject live) {
    if (isOfAnotherSet(live)) {
      return Optional.of("it is taken from " + otherSets.nameOfSet(live));
    }
    return inventory.location().isPresent() && !inventory.isRecord(live.ref()) && staysOutside(live)
        ? Optional.of(
            "someone else created it or wrote to it, so it is no member of "
                + inventory
                + ", which will not delete it; to make it one, use "
                + REMEDY)
        : Optional.empty();
  }

  @Override
  public void beforeChange(KubeObject live) {
    if (!live.gvk().groupKind().equals(Bundle.CRD)
        && !Annotations.isHook(live)
        && !inventory.isRecord(live.ref())) {
      inventory.undoLog().save(live, journal::warn);
    }
  }

  /**
   * Whether a live object of the input shows that the bundle is installed, since an uninstall would
   * not have left it.
   */
  public boolean showsInstall(KubeObject given, KubeObject live) {
    Protection guard =
        new Protection(KeepMarks.Purpose.UNINSTALL, false, rules.protection().addedKinds());
    if (guard.reason(live).or(() -> guard.reason(given)).isPresent()
        || Annotations.isHook(live)
        || live.get(SetMarks.OUTSIDER).isPresent()
        || inventory.isRecord(live.ref())) {
      return false;
    }
    // What someone prepared for a first install is no sign. A workload that they run is one.
    return inventory.hasMember(live)
        || Stage.of(live.gvk()) == Stage.WORKLOADS
        || (!ManagedFields.managers(live).stream().allMatch(ManagedFields::isControlPlane)
            && (inventory.location().isEmpty() || !staysOutside(live)));
  }

  /** For a caller that has judged for itself whose the object is. */
  public Marks withoutHolders() {
    return (desired, live) -> onto(desired, live);
  }

  /** A set's own parent may be another set's member, and stays one. */
  private boolean isOfAnotherSet(KubeObject live) {
    return inventory.isOfAnother(live) && !inventory.isRecord(live.ref());
  }

  /** An apply without a set would otherwise drop the marks that its manager applied with one. */
  private KubeObject withMarksOf(KubeObject live, KubeObject desired) {
    KubeObject marked = desired;
    for (FieldPath mark : List.of(SetMarks.MEMBER_LABEL, SetMarks.OUTSIDER)) {
      if (live.get(mark).isPresent()
          && ManagedFields.appliersOf(live, mark).contains(rules.fieldManager())) {
        marked = marked.with(mark, live.get(mark).get());
      }
    }
    return marked;
  }

  /**
   * The server does not record who created an object. It is ours only if nobody else has written to
   * it.
   */
  private boolean staysOutside(KubeObject live) {
    if (rules.ownership().takesOver() || inventory.hasMember(live)) {
      return false;
    }
    Set<String> managers = ManagedFields.managers(live);
    Predicate<String> ours =
        manager ->
            manager.equals(rules.fieldManager())
                || manager.equals(rules.adoption().repairManager());
    boolean adopts = managers.stream().anyMatch(rules.ownership()::adopts);
    return !managers.stream()
            .allMatch(ours.or(rules.ownership()::adopts).or(ManagedFields::isControlPlane))
        || (!adopts
            && (live.get(SetMarks.OUTSIDER).isPresent() || managers.stream().noneMatch(ours)));
  }
}
