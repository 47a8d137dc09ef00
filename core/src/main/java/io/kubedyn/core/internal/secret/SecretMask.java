package io.kubedyn.core.internal.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.internal.json.Json;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Hides the values of Secrets: in the Secrets themselves, and in any text that repeats them. */
public final class SecretMask {
  /** A diff shows a long value line by line. Shorter lines, such as a brace, tell nothing. */
  private static final int SHORTEST_TELLING_LINE = 8;

  /** Some tools keep a copy of the whole object in an annotation. */
  private static final Pattern COPY = Pattern.compile("\\b(data|stringData)\\W*:");

  private final String mask;
  private final int shortest;

  /** The longest first, so that a value goes whole before any part of it. */
  private final Set<String> texts =
      new TreeSet<>(
          Comparator.comparingInt(String::length).reversed().thenComparing(String::compareTo));

  private final Set<String> shortTexts = new TreeSet<>();

  @Nullable private Pattern pattern;

  /** A mask for one thread. Values of fewer than {@code shortest} characters are not searched. */
  public SecretMask(String mask, int shortest) {
    this.mask = mask;
    this.shortest = shortest;
  }

  /** Masks two states of a Secret in place, so that it only shows which values differ. */
  public static void maskBoth(JsonObject before, JsonObject after) {
    for (String member : List.of("data", "stringData")) {
      maskBoth(before.get(member), after.get(member), value -> true);
      // A malformed manifest has its values where the mapping belongs.
      for (JsonObject state : List.of(before, after)) {
        if (!Json.isEmpty(state.get(member)) && !state.get(member).isJsonObject()) {
          state.addProperty(member, "***");
        }
      }
    }
    maskBoth(
        Json.at(before, "metadata", "annotations"),
        Json.at(after, "metadata", "annotations"),
        COPY.asPredicate());
  }

  /** Remembers every value in a tree, and what it says if it is base64. */
  public void add(@Nullable JsonElement value) {
    if (value instanceof JsonObject object) {
      object.asMap().values().forEach(this::add);
    } else if (value instanceof JsonArray array) {
      array.forEach(this::add);
    } else if (value instanceof JsonPrimitive scalar) {
      addText(scalar.getAsString());
      decoded(scalar.getAsString()).ifPresent(this::addText);
    }
  }

  public boolean isEmpty() {
    return texts.isEmpty();
  }

  public boolean isIn(String text) {
    return texts.stream().anyMatch(text::contains);
  }

  /** The text with the mask in place of each value. */
  public String apply(String text) {
    if (text.equals(mask) || !isIn(text)) {
      return text;
    }
    if (pattern == null) {
      pattern = Pattern.compile(texts.stream().map(Pattern::quote).collect(joining("|")));
    }
    return pattern.matcher(text).replaceAll(Matcher.quoteReplacement(mask));
  }

  /** Masks the values that are too short to search for, where one stands as a word of its own. */
  public String applyToShortWords(String text) {
    return shortTexts.isEmpty()
        ? text
        : text.replaceAll(
            shortTexts.stream()
                .map(Pattern::quote)
                .collect(joining("|", "(?<!\\w)(?:", ")(?!\\w)")),
            Matcher.quoteReplacement(mask));
  }

  private void addText(String text) {
    String value = text.strip();
    if (value.length() >= shortest) {
      String quoted = Json.write(new JsonPrimitive(value));
      texts.add(value);
      texts.add(quoted.substring(1, quoted.length() - 1));
      text.lines()
          .map(String::strip)
          .filter(line -> line.length() >= SHORTEST_TELLING_LINE)
          .forEach(texts::add);
      pattern = null;
    } else if (!value.isEmpty()) {
      shortTexts.add(value);
    }
  }

  private static void maskBoth(
      @Nullable JsonElement before, @Nullable JsonElement after, Predicate<String> isSecret) {
    JsonObject was = before instanceof JsonObject object ? object : new JsonObject();
    JsonObject is = after instanceof JsonObject object ? object : new JsonObject();
    for (String key :
        Stream.concat(was.keySet().stream(), is.keySet().stream()).distinct().toList()) {
      if (isSecret.test(Json.text(was, key)) || isSecret.test(Json.text(is, key))) {
        boolean changed = was.has(key) && is.has(key) && !Json.equal(was.get(key), is.get(key));
        was.asMap().replace(key, new JsonPrimitive(changed ? "*** (before)" : "***"));
        is.asMap().replace(key, new JsonPrimitive(changed ? "*** (after)" : "***"));
      }
    }
  }

  /** Empty if it is not base64. */
  public static Optional<String> decoded(String base64) {
    try {
      return Optional.of(new String(Base64.getDecoder().decode(base64), UTF_8));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** Whether {@link #maskBoth} may have hidden a part of this value. */
  public static boolean isMasked(@Nullable JsonElement value) {
    return value != null && value.toString().contains("\"***");
  }
}
