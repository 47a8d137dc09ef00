package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import okhttp3.Headers;

/** The user to act as, held as the headers that say so. */
record Impersonation(Headers headers) {
  static final Impersonation NONE = new Impersonation(Headers.of());

  private static final String USER = "Impersonate-User";
  private static final String UID = "Impersonate-Uid";
  private static final String GROUP = "Impersonate-Group";
  private static final String EXTRA = "Impersonate-Extra-";

  static Impersonation read(Section user) {
    Headers.Builder headers = new Headers.Builder();
    BiConsumer<String, String> add =
        (name, value) -> {
          if (value.chars().anyMatch(Character::isISOControl)) {
            throw user.fault("the value for " + name + " holds a control character");
          }
          headers.addUnsafeNonAscii(name, value);
        };
    if (user.has("as-uid")) {
      add.accept(UID, user.text("as-uid"));
    }
    user.texts("as-groups").forEach(group -> add.accept(GROUP, group));
    Section extra = user.section("as-user-extra");
    for (String key : extra.keys()) {
      String name = EXTRA + URLEncoder.encode(key, UTF_8).replace("+", "%20");
      extra.texts(key).forEach(value -> add.accept(name, value));
    }
    if (user.has("as")) {
      add.accept(USER, user.text("as"));
    } else if (headers.build().size() > 0) {
      throw user.fault("as-uid, as-groups and as-user-extra need a user in \"as\"");
    }
    return new Impersonation(headers.build());
  }

  static boolean isHeader(String name) {
    return isExtra(name) || Stream.of(USER, UID, GROUP).anyMatch(name::equalsIgnoreCase);
  }

  private static boolean isExtra(String name) {
    return name.regionMatches(true, 0, EXTRA, 0, EXTRA.length());
  }

  /** Sets the keys of a kubeconfig's user that give these headers. */
  void addTo(JsonObject user) {
    JsonObject extra = new JsonObject();
    for (String name : headers.names()) {
      JsonArray values = new JsonArray();
      headers.values(name).forEach(values::add);
      if (name.equalsIgnoreCase(USER)) {
        user.add("as", values.get(0));
      } else if (name.equalsIgnoreCase(UID)) {
        user.add("as-uid", values.get(0));
      } else if (name.equalsIgnoreCase(GROUP)) {
        user.add("as-groups", values);
      } else if (isExtra(name)) {
        String key = name.substring(EXTRA.length()).replace("+", "%2B");
        extra.add(URLDecoder.decode(key, UTF_8), values);
        user.add("as-user-extra", extra);
      }
    }
  }
}
