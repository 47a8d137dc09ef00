package io.kubedyn.resource;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ModelMapper;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import java.util.function.Predicate;

/** A model class, with the mapping that fills it. */
record ModelType<T>(ModelMapper mapper, Class<T> type) {
  T from(KubeObject object) {
    return mapper.toModel(object, type);
  }

  Condition matching(Predicate<? super T> test) {
    return Conditions.matching(
        "the test on " + type.getSimpleName() + " passes", object -> test.test(from(object)));
  }
}
