package io.kubedyn.examples.recipes;

import io.kubedyn.Kube;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.wait.Condition;
import io.kubedyn.wait.Conditions;
import io.kubedyn.wait.Verdict;
import java.time.Duration;
import java.util.Optional;

/**
 * Waits on a condition of one's own, takes a value from the object that met it, and explains a
 * timeout.
 */
public final class CustomCondition {
  private static final GroupVersionKind DATABASE =
      GroupVersionKind.of("example.com/v1", "Database");

  /** A pending reason is what a timeout will show, and a failed verdict ends the wait at once. */
  private static final Condition HAS_ENDPOINT =
      Conditions.onObject(
          database -> {
            if (database.string("status.state").equals(Optional.of("Corrupt"))) {
              return Verdict.failed("its data is corrupt");
            }
            return database
                .string("status.endpoint")
                .map(endpoint -> Verdict.met("it listens at " + endpoint))
                .orElse(Verdict.pending("it has no endpoint yet"));
          });

  private CustomCondition() {}

  static String endpointOf(Kube kube, String name, Duration timeout) {
    return kube.waiter()
        .explaining(
            DATABASE.groupKind(),
            (database, connection) -> database.string("status.lastError").stream().toList())
        .await(ObjectRef.of(DATABASE, name), HAS_ENDPOINT, timeout)
        .flatMap(database -> database.string("status.endpoint"))
        .orElseThrow();
  }

  public static void main(String[] args) {
    try (Kube kube = Kube.connect()) {
      System.out.println(endpointOf(kube, "orders", Duration.ofMinutes(2)));
    }
  }
}
