package io.kubedyn.apply.internal.write;

import io.kubedyn.core.KubeObject;
import java.util.function.Predicate;

/**
 * The objects that a rule is for.
 *
 * @param byName whether the user named their kind or the object, and did not give a test
 */
public record Match(Predicate<KubeObject> test, boolean byName) {
  boolean matches(KubeObject object) {
    return test.test(object);
  }
}
