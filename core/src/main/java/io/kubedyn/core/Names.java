package io.kubedyn.core;

import com.google.gson.JsonPrimitive;
import io.kubedyn.core.internal.json.Json;
import java.util.regex.Pattern;

/**
 * Kubernetes' rules for names. Each check throws {@link InvalidInputException}.
 *
 * @hidden
 */
@Internal
public final class Names {
  private static final String DNS_LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?";
  private static final Pattern LABEL = Pattern.compile(DNS_LABEL);
  private static final Pattern SUBDOMAIN = Pattern.compile(DNS_LABEL + "(?:\\." + DNS_LABEL + ")*");
  private static final Pattern LABEL_TEXT =
      Pattern.compile("[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?");
  private static final String LABEL_RULE =
      "up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end";

  private Names() {}

  /** Refuses what would aim a URL elsewhere: a DELETE of {@code ..} deletes the namespace. */
  public static String checkPathSegment(String what, String value) {
    if (value.isEmpty()) {
      throw new InvalidInputException(what + " is empty");
    }
    if (value.equals(".") || value.equals("..") || value.contains("/") || value.contains("%")) {
      throw invalid(what, value, "it may not be '.' or '..', nor contain '/' or '%'");
    }
    return value;
  }

  /** The rule for namespaces and Services. */
  public static void checkDnsLabel(String what, String value) {
    if (value.length() > 63 || !LABEL.matcher(value).matches()) {
      throw invalid(
          what,
          value,
          "use up to 63 lower-case letters, digits and '-', with a letter or digit at each end");
    }
  }

  /** The rule for the names of most kinds. */
  public static void checkDnsSubdomain(String what, String value) {
    if (!isSubdomain(value)) {
      throw invalid(
          what,
          value,
          "use up to 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end");
    }
  }

  public static String checkFieldManager(String name) {
    if (name.isBlank() || name.length() > 128 || name.chars().anyMatch(Character::isISOControl)) {
      throw invalid("field manager", name, "use 1 to 128 printable characters");
    }
    return name;
  }

  public static void checkLabelKey(String key) {
    int slash = key.indexOf('/');
    if ((slash >= 0 && !isSubdomain(key.substring(0, slash)))
        || !LABEL_TEXT.matcher(key.substring(slash + 1)).matches()) {
      throw invalid("label key", key, "use an optional domain and '/', then " + LABEL_RULE);
    }
  }

  public static void checkLabelValue(String key, String value) {
    if (!value.isEmpty() && !LABEL_TEXT.matcher(value).matches()) {
      throw invalid("label " + key + ": value", value, "use " + LABEL_RULE);
    }
  }

  private static boolean isSubdomain(String value) {
    return value.length() <= 253 && SUBDOMAIN.matcher(value).matches();
  }

  private static InvalidInputException invalid(String what, String value, String remedy) {
    return new InvalidInputException(
        what + " " + Json.write(new JsonPrimitive(value)) + " is not valid: " + remedy);
  }
}
