package io.kubedyn.core.internal.text;

import static java.util.stream.Collectors.toMap;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the API server says only in words. The wording changes between versions, so no other class
 * looks into the server's text.
 */
public final class ServerMessages {
  /** What a quota says when it refuses an object. Each map gives quantities by resource. */
  public record QuotaRefusal(
      String quota,
      Map<String, String> requested,
      Map<String, String> used,
      Map<String, String> limit) {}

  /** An object that RBAC names. The namespace is empty if it has none. */
  public record Named(String kind, String namespace, String name) {}

  /** Why RBAC allows a request. */
  public record Permission(Named binding, Named role, Named subject) {}

  /** Begins the cause of a 422 that quotes the value. */
  public static final String INVALID_VALUE = "Invalid value: ";

  private static final String IN_QUOTES = "\"(?:[^\"\\\\]++|\\\\.)*+\"";
  private static final String WEBHOOK_DOWN = "failed calling webhook \"([^\"]*)\"";

  private ServerMessages() {}

  /** Compiled at the first refusal, so that a call which meets none does not pay for them. */
  private static final class Patterns {
    static final Pattern PASSING =
        Pattern.compile(
            "failed calling webhook|conversion webhook for .* failed|etcdserver:|rpc error:");
    static final Pattern OBSTACLE =
        Pattern.compile(
            WEBHOOK_DOWN
                + "|conversion webhook for \\S+|serviceaccount \"default\" not found|status unknown for quota: [\\w.-]+");
    static final Pattern WEBHOOK = Pattern.compile(WEBHOOK_DOWN);
    static final Pattern MANAGER = Pattern.compile("conflicts? with \"(.*?)\"(?= |:|$)");
    static final Pattern MISSING =
        Pattern.compile("\"([^\"]+)\" not found|no PriorityClass with name (\\S+) was found");
    static final Pattern QUOTA =
        Pattern.compile(
            "exceeded quota: ([^,]+), requested: (\\S+), used: (\\S+), limited: (\\S+)");

    /** A namespaced object is written as name/namespace. */
    static final Pattern ALLOWED =
        Pattern.compile(
            "allowed by (\\w+) \"([^\"/]+)/?([^\"]*)\" of (\\w+) \"([^\"]+)\" to (\\w+) \"([^\"/]*)/?([^\"]*)\"");

    /** The wordings of the built-in kinds, of CRDs' rules, and of common webhooks and policies. */
    static final Pattern IMMUTABLE =
        Pattern.compile(
            "(?i)(?<![\\w./-])immutable(?![\\w-]|:? (?:Invalid|Required|Unsupported) value|[./]\\w)"
                + "|(may not|must not|can ?not|can't|not allowed to) (be )?(change|update(?! resource)|modif|add or remove)"
                + "|can only be modified in tandem|updates to .* are forbidden|once (it is )?set"
                + "|(is|are) read-?only\\b(?!:)|(chang|updat|modify)ing .* is (not allowed|forbidden)"
                + "|less than or equal to previous value"
                + "|failed rule: .*(\\bself[\\w.]* ?== ?oldSelf|oldSelf[\\w.]* ?== ?self)");

    /** A refused patch is quoted with all the stored values. */
    static final Pattern VALUE =
        Pattern.compile(
            "(?s)(" + INVALID_VALUE + "|, got )(?:" + IN_QUOTES + "|&?[\\w.]*[{\\[].*[}\\]])");

    static final Pattern NO_VALUE =
        Pattern.compile(
            "(?s)Internal error occurred: "
                + WEBHOOK_DOWN
                + "|(conflicts? with|Apply failed with) .*|.* is forbidden: (?=status unknown for quota).*");

    /** After this come the words of a webhook or policy, which has seen the stored object. */
    static final Pattern ADMISSION =
        Pattern.compile(
            "admission webhook \"[^\"]*\" denied the request: |"
                + WEBHOOK_DOWN
                + ": |[Pp]olicy ['\"][^'\"]*['\"]( with binding ['\"][^'\"]*['\"])?( denied request)?: ");

    /** A webhook's warning has no mark, so it is the server's own that are recognized. */
    static final Pattern OWN_WARNING =
        Pattern.compile(
            "(unknown|duplicate) field \"[^\"]*\"|tls: [\\w ,;]*(PEM|key)[\\w ,;]*"
                + "|Use tokens from the TokenRequest API [\\w -]*\\.");

    private Patterns() {}
  }

  /** Whether a 500 may pass. The rest, such as an apply's unknown field, would only come again. */
  public static boolean mayPass(String message) {
    return Patterns.PASSING.matcher(message).find();
  }

  /** etcd's limits on an object's size, which are worded like its passing faults. */
  public static boolean isTooLarge(String message) {
    return message.contains("request is too large") || message.contains("larger than max");
  }

  /** Whether a 404 is for the path, and not for an object. */
  public static boolean isUnknownPath(String message) {
    return message.startsWith("the server could not find the requested resource");
  }

  /** Whether a failed {@code /readyz} says that the server has not finished starting. */
  public static boolean isStarting(String message) {
    return message.contains("[-]poststarthook/");
  }

  /** Whether a 409 is for a precondition on the UID. */
  public static boolean isOtherUid(String message) {
    return message.contains("UID");
  }

  /** Whether a field or its type is refused by the schema that the server has loaded. */
  public static boolean isAgainstSchema(String message) {
    return Stream.of(
            "field not declared in schema",
            "unknown field",
            "failed to create typed patch object",
            "must be of type")
        .anyMatch(message::contains);
  }

  /** Whether an apply failed because the stored object no longer fits its schema. */
  public static boolean isStoredUnfit(String message) {
    return Stream.of(
            "typed live object",
            "failed to convert live object",
            "failed to create manager for existing fields")
        .anyMatch(message::contains);
  }

  /** Whether a Service's port or address is taken. */
  public static boolean isAllocated(String message) {
    return message.contains("is already allocated");
  }

  public static boolean isImmutable(int code, String message) {
    // Quoted names and values are the user's text, and may hold any of these words.
    return Set.of(400, 403, 422).contains(code)
        && Patterns.IMMUTABLE.matcher(message.replaceAll(IN_QUOTES, "")).find();
  }

  /** Names what a controller or a pod has not provided yet. */
  public static Optional<String> obstacle(String message) {
    return find(Patterns.OBSTACLE, message).map(Matcher::group);
  }

  /** The name of the webhook that could not be reached. */
  public static Optional<String> deadWebhook(String message) {
    return find(Patterns.WEBHOOK, message).map(found -> found.group(1));
  }

  /** The manager in a cause of a field conflict. */
  public static Optional<String> conflictingManager(String message) {
    return find(Patterns.MANAGER, message).map(found -> found.group(1));
  }

  /** The cause of a field conflict, as the server words it. */
  public static String conflictWith(String manager) {
    return "conflict with \"" + manager + "\"";
  }

  /** Whether a refusal is for lack of this object. */
  public static boolean lacks(String message, String kind, String name) {
    return message.toLowerCase(Locale.ROOT).contains(kind.toLowerCase(Locale.ROOT))
        && find(Patterns.MISSING, message)
            .filter(found -> name.equals(found.group(1)) || name.equals(found.group(2)))
            .isPresent();
  }

  /**
   * Whether a pod cannot start for lack of room, a port or a volume, which another pod may hold.
   */
  public static boolean lacksRoom(String message) {
    return Stream.of(
            "Insufficient ",
            "Too many pods",
            "free ports",
            "anti-affinity",
            "Multi-Attach",
            "ReadWriteOncePod")
        .anyMatch(message::contains);
  }

  public static Optional<QuotaRefusal> quotaRefusal(String message) {
    return find(Patterns.QUOTA, message)
        .map(
            found ->
                new QuotaRefusal(
                    found.group(1),
                    amounts(found.group(2)),
                    amounts(found.group(3)),
                    amounts(found.group(4))));
  }

  /** From the reason of an access review. */
  public static Optional<Permission> permission(String reason) {
    return find(Patterns.ALLOWED, reason)
        .map(
            found ->
                new Permission(
                    new Named(found.group(1), found.group(3), found.group(2)),
                    new Named(
                        found.group(4),
                        found.group(4).equals("Role") ? found.group(3) : "",
                        found.group(5)),
                    new Named(found.group(6), found.group(8), found.group(7))));
  }

  /** The text with a mask in place of each value that the server quotes in its own way. */
  public static String maskQuotedValues(String message, String mask) {
    return Patterns.VALUE.matcher(message).replaceAll("$1" + Matcher.quoteReplacement(mask));
  }

  /** The length of a beginning that quotes no value, and that this class must still read. */
  public static int lengthWithoutValues(String message) {
    Matcher start = Patterns.NO_VALUE.matcher(message);
    return start.lookingAt() ? start.end() : 0;
  }

  /** Where the free text of an admission webhook or policy begins. */
  public static Optional<Integer> startOfAdmissionText(String message) {
    return find(Patterns.ADMISSION, message).map(Matcher::end);
  }

  /** Whether a warning about a Secret is one of the API server's own, which quote no value. */
  public static boolean isOwnWarning(String warning) {
    return Patterns.OWN_WARNING.matcher(warning).matches();
  }

  private static Optional<Matcher> find(Pattern pattern, String message) {
    return Optional.of(pattern.matcher(message)).filter(Matcher::find);
  }

  /** From {@code pods=1,requests.cpu=500m}. */
  private static Map<String, String> amounts(String list) {
    return Stream.of(list.split(",", -1))
        .map(pair -> pair.split("=", 2))
        .filter(pair -> pair.length == 2)
        .collect(toMap(pair -> pair[0], pair -> pair[1]));
  }
}
