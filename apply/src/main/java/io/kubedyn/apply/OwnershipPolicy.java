package io.kubedyn.apply;

import io.kubedyn.apply.internal.write.Ownership;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.Names;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an apply does about an object that has other field managers. Set it with {@link
 * Applier#ownership}.
 */
public final class OwnershipPolicy {

  final Ownership ownership;

  private OwnershipPolicy(Ownership ownership) {
    this.ownership = ownership;
  }

  /**
   * Shares the fields that have equal values with the other managers. A field with a different
   * value is a conflict, unless the apply is forced. A member of another set or of a Helm release
   * is refused, and an object that someone else created does not become a member. This is the
   * default.
   */
  public static OwnershipPolicy share() {
    return new OwnershipPolicy(Ownership.SHARE);
  }

  /**
   * Fails an object, even in a forced apply, if certain managers own any of its fields other than
   * labels, annotations and status.
   *
   * @param managerPrefixes how the names of those managers begin; {@code kubectl} if none is given
   */
  public static OwnershipPolicy refuse(String... managerPrefixes) {
    return new OwnershipPolicy(
        new Ownership(
            managerPrefixes.length == 0 ? List.of("kubectl") : List.of(managerPrefixes),
            List.of(),
            false));
  }

  /**
   * Takes the object over, also from another set or a Helm release: it becomes a member, the apply
   * is forced, and the fields of Helm and of client-side {@code kubectl apply} pass to the
   * applier's field manager. Those that are not in the input, now or later, are removed.
   */
  public static OwnershipPolicy adopt() {
    return new OwnershipPolicy(new Ownership(List.of(), List.of("helm"), true));
  }

  /**
   * Gives the fields of these managers to the applier's field manager, so that the apply resets or
   * removes what they wrote. Other managers' fields stay, and a conflict with them still needs
   * {@link Applier#force()}.
   *
   * <pre>{@code
   * applier.ownership(OwnershipPolicy.adopt("kubectl-set", "kubectl-rollout"))
   * }</pre>
   *
   * @param manager a name, or its beginning followed by {@code *}
   * @param more further names of that form
   */
  public static OwnershipPolicy adopt(String manager, String... more) {
    List<String> names =
        Stream.concat(Stream.of(manager), Stream.of(more)).map(Names::checkFieldManager).toList();
    if (names.contains("*")) {
      throw new InvalidInputException(
          "adopting \"*\" would remove controllers' fields too; name the managers");
    }
    return new OwnershipPolicy(new Ownership(List.of(), names, false));
  }
}
