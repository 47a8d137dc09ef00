package io.kubedyn.apply.internal.write;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.KindName;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The objects that a rule is for.
 *
 * @param kind present if the user named their kind or the object, and did not give a test
 */
public record Match(
    Predicate<KubeObject> test, Optional<KindName> kind, Optional<ObjectRef> object) {
  public boolean byName() {
    return kind.isPresent();
  }

  boolean matches(KubeObject candidate) {
    return test.test(candidate);
  }
}
