package io.kubedyn.apply;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.InvalidInputException;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Each option of an {@link Applier}, with the calls besides {@code apply} in which it takes effect.
 * The others refuse it, because to ignore a limit or a rule would do what the user has forbidden.
 * In a {@code delete}, the options for writing and waiting are for its hooks.
 */
enum Option {
  FIELD_MANAGER(Call.DELETE, Call.DELETE_SET, Call.DRIFT, Call.COMPONENT),
  FORCE(Call.DELETE_WITH_HOOKS, Call.DRIFT, Call.COMPONENT),
  DEFAULT_NAMESPACE(Call.DELETE, Call.DELETE_SET, Call.DRIFT),
  COMMON_LABELS(Call.DELETE_WITH_HOOKS, Call.DRIFT, Call.COMPONENT),
  DRY_RUN(Call.DELETE, Call.DELETE_SET, Call.DRIFT),
  PRUNE(Call.DELETE, Call.DELETE_SET, Call.DRIFT),
  OWNERSHIP(Call.DELETE_WITH_HOOKS, Call.DRIFT, Call.COMPONENT),
  LEAVE_TO_OTHERS(Call.DELETE_WITH_HOOKS, Call.DRIFT, Call.COMPONENT),
  CREATE_ONLY(Call.DELETE_WITH_HOOKS, Call.DRIFT, Call.COMPONENT),
  CREATE_IF_ABSENT(Call.DELETE_WITH_HOOKS, Call.DRIFT, Call.COMPONENT),
  RECREATE_IF_IMMUTABLE(Call.DELETE_WITH_HOOKS, Call.DRIFT, Call.COMPONENT),
  AMENDING(Call.DELETE_WITH_HOOKS, Call.DRIFT, Call.COMPONENT),
  PROTECT(Call.DELETE, Call.DELETE_SET, Call.DRIFT, Call.COMPONENT),
  PRUNE_AT_MOST,
  REFUSE_MEMBERS_OF_OTHER_SETS(Call.DRIFT, Call.COMPONENT),
  ALLOW_DATA_LOSS(Call.DELETE, Call.DELETE_SET, Call.DRIFT, Call.COMPONENT),
  WITHOUT_HOOKS(Call.DELETE, Call.DELETE_SET, Call.DRIFT),
  ROLLBACK_ON_FAILURE,
  ROLLBACK_ON_INTERRUPT,
  AS_REVIEWED,
  REVIEW_KEY,
  CONTINUE_ON_ERROR(Call.DRIFT),
  ALWAYS_SEND(Call.DELETE_WITH_HOOKS, Call.DRIFT, Call.COMPONENT),
  FIELD_VALIDATION(Call.DELETE_WITH_HOOKS, Call.DRIFT, Call.COMPONENT),
  TIMEOUT(Call.DELETE, Call.DELETE_SET, Call.DRIFT),
  PATIENCE(Call.DELETE, Call.DELETE_SET, Call.DRIFT),
  AWAIT_READY(Call.DELETE_WITH_HOOKS),
  READINESS(Call.DELETE_WITH_HOOKS),
  EXPLAINING(Call.DELETE_WITH_HOOKS),
  WAITING(Call.DELETE_WITH_HOOKS),
  FOLLOW_HOOK_LOGS(Call.DELETE_WITH_HOOKS),
  ON_PROGRESS(Call.DELETE, Call.DELETE_SET, Call.DRIFT);

  /** A call that does not take every option. */
  enum Call {
    DELETE("a delete that runs no hooks"),
    /** It takes all that {@link #DELETE} takes. */
    DELETE_WITH_HOOKS("delete"),
    DELETE_SET("deleteSet"),
    DRIFT("drift"),
    COMPONENT("a component");

    private final String description;

    Call(String description) {
      this.description = description;
    }

    boolean takes(Option option) {
      return option.calls.contains(this)
          || (this == DELETE_WITH_HOOKS && option.calls.contains(DELETE));
    }

    /** Throws {@link InvalidInputException} if any of these options would have no effect. */
    void check(Set<Option> given) {
      String refused =
          given.stream()
              .filter(option -> !takes(option))
              .sorted()
              .map(Option::toString)
              .collect(joining(", "));
      if (!refused.isEmpty()) {
        throw new InvalidInputException(
            description
                + " cannot honour "
                + refused
                + ", so nothing was done; use an applier without that");
      }
    }
  }

  @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
  private final Set<Call> calls;

  Option(Call... calls) {
    this.calls = Set.of(calls);
  }

  /** Whether it says how to treat some objects, and nothing about the call as a whole. */
  boolean isForKinds() {
    return EnumSet.of(
            LEAVE_TO_OTHERS,
            CREATE_ONLY,
            CREATE_IF_ABSENT,
            RECREATE_IF_IMMUTABLE,
            AMENDING,
            READINESS,
            EXPLAINING)
        .contains(this);
  }

  /** The name of the method that sets it. */
  @Override
  public String toString() {
    return Pattern.compile("_(.)")
        .matcher(name().toLowerCase(Locale.ROOT))
        .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
  }
}
