package io.kubedyn.apply.internal.write;

import io.kubedyn.core.ConflictException;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.fields.Adoption;
import io.kubedyn.internal.fields.ManagedFields;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a write does about other field managers.
 *
 * @param refusedPrefixes how the names of the managers begin that it does not share an object with
 * @param adopted the managers whose fields it takes; each is a name, or its beginning and a star
 * @param takesOver whether it also takes the fields of client-side apply, and is forced
 */
public record Ownership(List<String> refusedPrefixes, List<String> adopted, boolean takesOver) {
  public static final Ownership SHARE = new Ownership(List.of(), List.of(), false);
  private static final FieldPath LABELS = FieldPath.of("metadata", "labels");

  private static final FieldPath ANNOTATIONS = FieldPath.of("metadata", "annotations");

  public Adoption adoption(String manager) {
    return new Adoption(manager, this::adopts, takesOver);
  }

  boolean adopts(String manager) {
    return adopted.stream()
        .anyMatch(
            given ->
                given.endsWith("*")
                    ? manager.startsWith(given.substring(0, given.length() - 1))
                    : manager.equals(given));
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
      throw ConflictException.refused(message);
    }
  }
}
