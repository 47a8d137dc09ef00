package io.kubedyn.apply.internal.input;

import io.kubedyn.core.ObjectRef;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.order.Dependencies;
import java.util.List;

/**
 * An input that has been checked.
 *
 * @param members each once, in the order of the work
 * @param hooks as they are to be sent. One that has only {@code generateName} has that for its
 *     name.
 */
public record Input(
    List<Member> members, List<Hook> hooks, Dependencies dependencies, Bundle bundle) {
  public List<ObjectRef> refs() {
    return members.stream().map(Member::ref).toList();
  }
}
