package io.kubedyn.apply.internal.write;

import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.fields.FieldPattern;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * The rules that the user has given for some of the objects.
 *
 * @param amenders each gets the object to send and the live one
 * @param createOnly with the advice that ends the error
 * @param named the matches of all these rules that must name something which exists
 */
public record ObjectRules(
    List<BiFunction<KubeObject, Optional<KubeObject>, KubeObject>> amenders,
    List<Map.Entry<Match, FieldPattern>> leftToOthers,
    List<Map.Entry<Match, String>> createOnly,
    List<Match> createdIfAbsent,
    List<Match> recreated,
    List<Match> named) {

  public List<FieldPattern> leftFields(KubeObject object) {
    return leftToOthers.stream()
        .filter(rule -> rule.getKey().matches(object))
        .map(Map.Entry::getValue)
        .toList();
  }

  public boolean isOnlyCreatedIfAbsent(KubeObject object) {
    return createdIfAbsent.stream().anyMatch(match -> match.matches(object));
  }

  public boolean mayRecreate(KubeObject object) {
    return recreated.stream().anyMatch(match -> match.matches(object));
  }

  /** Whether the user asked to recreate it by naming its kind or the object. */
  boolean isNamedForRecreation(KubeObject object) {
    return recreated.stream().anyMatch(match -> match.byName() && match.matches(object));
  }

  /** Empty unless the object may only be created. */
  Optional<String> createOnlyAdvice(KubeObject object) {
    return createOnly.stream()
        .filter(rule -> rule.getKey().matches(object))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** For an object that the amenders have already seen. */
  public ObjectRules withoutAmenders() {
    return new ObjectRules(List.of(), leftToOthers, createOnly, createdIfAbsent, recreated, named);
  }
}
