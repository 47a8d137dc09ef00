package io.kubedyn.apply.internal.repair;

import io.kubedyn.core.ApiStatus;
import java.util.Set;
import java.util.regex.Pattern;

/** Recognises a refusal to change an immutable field. */
public final class ImmutableFields {
  private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");

  /** The wordings of the built-in kinds, of CRDs' rules, and of common webhooks and policies. */
  private static final Pattern REFUSAL =
      Pattern.compile(
          "(?i)(?<![\\w./-])immutable(?![\\w-]|:? (?:Invalid|Required|Unsupported) value|[./]\\w)"
              + "|(may not|must not|can ?not|can't|not allowed to) (be )?(change|update(?! resource)|modif|add or remove)"
              + "|updates to .* are forbidden|once (it is )?set"
              + "|(is|are) read-?only\\b(?!:)|(chang|updat|modify)ing .* is (not allowed|forbidden)"
              + "|less than or equal to previous value"
              + "|failed rule: .*(\\bself[\\w.]* ?== ?oldSelf|oldSelf[\\w.]* ?== ?self)");

  private ImmutableFields() {}

  public static boolean isRefusal(ApiStatus status) {
    // Quoted names and values are the user's text, and may hold any of these words.
    return Set.of(400, 403, 422).contains(status.code())
        && REFUSAL.matcher(QUOTED.matcher(status.message()).replaceAll("")).find();
  }
}
