package io.kubedyn.core.micrometer;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a request does, in words of which there are few. */
record RequestTags(String verb, String resource) {
  /**
   * After any prefix: the group, an optional namespace, the plural, the name and the subresource.
   */
  private static final Pattern PATH =
      Pattern.compile(
          ".*?/(?:api/v1|apis/([^/]+)/[^/]+)(?:/namespaces/[^/]+)??/(?!namespaces/[^/]+/(?!status$|finalize$))([^/]+)(/[^/]+)?(/[^/]+)?");

  static RequestTags of(String method, String url) {
    String[] parts = url.split("\\?", 2);
    Matcher path = PATH.matcher(parts[0]);
    if (!path.matches()) {
      return new RequestTags(
          method.toLowerCase(Locale.ROOT),
          parts[0].matches(".*/apis?(/.*)?") ? "discovery" : "other");
    }
    boolean named = path.group(3) != null;
    String verb =
        switch (method) {
          case "GET" ->
              named
                  ? "get"
                  : parts.length > 1 && parts[1].matches("(.*&)?watch=.*") ? "watch" : "list";
          case "POST" -> "create";
          case "PUT" -> "update";
          case "DELETE" -> named ? "delete" : "deletecollection";
          default -> method.toLowerCase(Locale.ROOT);
        };
    return new RequestTags(
        verb,
        path.group(2)
            + (path.group(1) == null ? "" : "." + path.group(1))
            + Objects.toString(path.group(4), ""));
  }
}
