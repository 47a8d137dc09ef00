package io.kubedyn.apply;

import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.internal.fields.Adoption;
import io.kubedyn.internal.fields.ManagedFields;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What an apply does about an object that has other field managers. Set it with {@link
 * Applier#ownership}.
 */
public final class OwnershipPolicy {
  private static final FieldPath LABELS = FieldPath.of("metadata", "labels");
  private static final FieldPath ANNOTATIONS = FieldPath.of("metadata", "annotations");

  private final List<String> refusedPrefixes;
  private final boolean adopts;
  private final List<String> adopted;

  private OwnershipPolicy(List<String> refusedPrefixes, boolean adopts, List<String> adopted) {
    this.adopted = adopted;
    this.refusedPrefixes = refusedPrefixes;
    this.adopts = adopts;
  }

  /**
   * Shares the fields that have equal values with the other managers. A field with a different
   * value is a conflict, unless the apply is forced. This is the default.
   */
  public static OwnershipPolicy share() {
    return new OwnershipPolicy(List.of(), false, List.of());
  }

  /**
   * Fails an object, even in a forced apply, if certain managers own any of its fields other than
   * labels, annotations and status.
   *
   * @param managerPrefixes how the names of those managers begin; {@code kubectl} if none is given
   */
  public static OwnershipPolicy refuse(String... managerPrefixes) {
    return new OwnershipPolicy(
        managerPrefixes.length == 0 ? List.of("kubectl") : List.of(managerPrefixes),
        false,
        List.of());
  }

  /**
   * Takes the object over: the apply is forced, and the fields of Helm and of client-side {@code
   * kubectl apply} pass to the applier's field manager. Those that are not in the input, now or
   * later, are removed.
   */
  public static OwnershipPolicy adopt() {
    return new OwnershipPolicy(List.of(), true, List.of("helm"));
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
    return new OwnershipPolicy(List.of(), false, names);
  }

  boolean forces() {
    return adopts;
  }

  Adoption adoption(String manager) {
    return new Adoption(
        manager,
        name ->
            adopted.stream()
                .anyMatch(
                    given ->
                        given.endsWith("*")
                            ? name.startsWith(given.substring(0, given.length() - 1))
                            : name.equals(given)),
        adopts);
  }

  void check(KubeObject desired, KubeObject live, String manager) {
    if (refusedPrefixes.isEmpty()) {
      return;
    }
    Set<String> rivals = new TreeSet<>();
    ManagedFields.of(live)
        .forEach(
            (field, managers) -> {
              if (!field.startsWith(LABELS)
                  && !field.startsWith(ANNOTATIONS)
                  && !field.startsWith(FieldPath.of("status"))) {
                managers.stream()
                    .filter(
                        name ->
                            !name.equals(manager)
                                && refusedPrefixes.stream().anyMatch(name::startsWith))
                    .forEach(rivals::add);
              }
            });
    if (!rivals.isEmpty()) {
      String message =
          desired
              + " is managed by "
              + String.join(", ", rivals)
              + ", and the ownership policy refuses to share it; adopt it, or leave it out";
      throw new ConflictException(message, new ApiStatus(409, "Refused", message, List.of()));
    }
  }
}
