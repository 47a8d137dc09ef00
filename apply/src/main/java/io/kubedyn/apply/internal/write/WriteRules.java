package io.kubedyn.apply.internal.write;

import io.kubedyn.core.rest.FieldValidation;
import io.kubedyn.delete.internal.guard.Protection;
import io.kubedyn.internal.fields.Adoption;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * How an object is written.
 *
 * @param namespace for an object that names none
 * @param labels are added to every object
 * @param protection what a recreation must not delete
 * @param patience how long to wait for an obstacle to pass
 * @param restores whether an object is being put back, so that the fields which it drops go back to
 *     their former managers
 * @param reviewKey the key of the digests of Secrets in a dry run
 */
public record WriteRules(
    String fieldManager,
    String namespace,
    Map<String, String> labels,
    FieldValidation validation,
    boolean force,
    Ownership ownership,
    boolean refusesOtherSets,
    boolean alwaysSend,
    ObjectRules objects,
    Protection protection,
    Duration patience,
    boolean restores,
    Optional<String> reviewKey) {

  public Adoption adoption() {
    return ownership.adoption(fieldManager);
  }

  boolean forces() {
    return force || ownership.takesOver();
  }

  public WriteRules with(ObjectRules other) {
    return new WriteRules(
        fieldManager,
        namespace,
        labels,
        validation,
        force,
        ownership,
        refusesOtherSets,
        alwaysSend,
        other,
        protection,
        patience,
        restores,
        reviewKey);
  }

  /** The rules for a hook, which is written each time that it is due. */
  public WriteRules forHooks() {
    return new WriteRules(
        fieldManager,
        namespace,
        labels,
        validation,
        force,
        ownership,
        refusesOtherSets,
        true,
        objects,
        protection,
        patience,
        restores,
        reviewKey);
  }

  /**
   * The rules for putting an object back: nothing is added to it, and nothing is taken from others.
   */
  public WriteRules forRestoring(ObjectRules objects) {
    return new WriteRules(
        fieldManager,
        namespace,
        Map.of(),
        validation,
        false,
        Ownership.SHARE,
        false,
        alwaysSend,
        objects,
        protection,
        patience,
        true,
        reviewKey);
  }
}
