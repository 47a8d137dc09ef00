package io.kubedyn.apply;

import static java.util.Objects.requireNonNull;

import io.kubedyn.apply.internal.write.Match;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.KindName;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Chooses the objects that a rule of the {@link Applier} applies to.
 *
 * <pre>{@code
 * applier.recreateIfImmutable(ObjectMatcher.kind("Job.batch"))
 * }</pre>
 */
public final class ObjectMatcher {
  final Match match;

  private ObjectMatcher(
      Predicate<KubeObject> test, Optional<KindName> kind, Optional<ObjectRef> object) {
    this.match = new Match(test, kind, object);
  }

  /** Matches every object. */
  public static ObjectMatcher any() {
    return where(object -> true);
  }

  /**
   * Every object of a kind, in any version.
   *
   * @param groupKind as in {@code Job.batch}. Without a group it means the built-in kind of that
   *     name, or else that kind in any group.
   */
  public static ObjectMatcher kind(String groupKind) {
    KindName name = KindName.of(groupKind);
    return new ObjectMatcher(
        object -> name.matches(object.gvk()), Optional.of(name), Optional.empty());
  }

  /** One object, in any version. A reference without a namespace matches in any. */
  public static ObjectMatcher object(ObjectRef ref) {
    return new ObjectMatcher(
        object ->
            object.gvk().groupKind().equals(ref.gvk().groupKind())
                && object.name().equals(ref.name())
                && (ref.namespace().isEmpty() || ref.namespace().equals(object.namespace())),
        Optional.of(KindName.of(ref.gvk().groupKind())),
        Optional.of(ref));
  }

  /**
   * Matches the objects that pass a test.
   *
   * @param test gets each object as it is about to be sent
   */
  public static ObjectMatcher where(Predicate<KubeObject> test) {
    return new ObjectMatcher(requireNonNull(test, "test"), Optional.empty(), Optional.empty());
  }
}
