package io.kubedyn.apply;

import io.kubedyn.core.ConflictException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.delete.internal.run.DataLoss;
import java.util.List;
import java.util.regex.Pattern;

/** Replaces an object whose immutable field is to change. */
final class Recreation {
  private static final Pattern IMMUTABLE =
      Pattern.compile(
          "(?i)immutable|may not (be )?change|cannot (be )?change|updates to .* are forbidden|can not be changed");

  private Recreation() {}

  static boolean isCalledFor(
      StatusException refusal, KubeObject desired, List<ObjectMatcher> matchers) {
    boolean holdsData =
        DataLoss.isRisked(desired.gvk()) || desired.gvk().groupKind().equals("PersistentVolume");
    return refusal.status().code() == 422
        && IMMUTABLE.matcher(refusal.status().message()).find()
        && matchers.stream()
            .anyMatch(matcher -> holdsData ? matcher.names(desired) : matcher.matches(desired));
  }

  /**
   * Throws unless the server would create the replacement. It finds the name taken only after
   * validation and admission have passed.
   */
  static void validate(ResourceClient client, KubeObject replacement) {
    try {
      client.dryRun().create(replacement);
    } catch (ConflictException e) {
      if (!e.isAlreadyExists()) {
        throw e;
      }
    }
  }
}
