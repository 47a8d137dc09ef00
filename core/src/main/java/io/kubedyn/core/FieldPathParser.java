package io.kubedyn.core;

import com.google.gson.JsonParseException;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Reads the text of a {@link FieldPath}. */
final class FieldPathParser {
  private static final Pattern INDEX = Pattern.compile("(\\d{1,9})]");
  private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");

  private final String text;
  private int position;

  FieldPathParser(String text) {
    this.text = text;
  }

  List<PathStep> steps() {
    List<PathStep> steps = new ArrayList<>();
    do {
      if (skip('[')) {
        steps.add(bracketed());
      } else if (skip('.') || steps.isEmpty()) {
        steps.add(new PathStep.Key(bare()));
      } else {
        throw expected("'.' or '['");
      }
    } while (position < text.length());
    return steps;
  }

  private PathStep bracketed() {
    Matcher index = take(INDEX);
    if (index != null) {
      return new PathStep.Index(Integer.parseInt(index.group(1)));
    }
    if (text.startsWith("*]", position)) {
      throw expected("one element, as in [0] or [name=web], and not [*],");
    }
    boolean quoted = text.startsWith("\"", position);
    String key = word();
    if (quoted && skip(']')) {
      return new PathStep.Key(key);
    }
    SortedMap<String, String> fields = new TreeMap<>();
    while (true) {
      if (!skip('=')) {
        throw expected("[0], [\"key\"] or [field=value]");
      }
      fields.put(key, word());
      if (skip(']')) {
        return new PathStep.Match(fields);
      }
      if (!skip(',')) {
        throw expected("']', or quotes around the value,");
      }
      key = word();
    }
  }

  private String word() {
    Matcher quoted = take(QUOTED);
    try {
      return quoted == null ? bare() : Json.parse(quoted.group()).getAsString();
    } catch (JsonParseException e) {
      throw expected("a JSON string to end");
    }
  }

  private String bare() {
    Matcher name = take(PathStep.BARE);
    if (name == null) {
      throw expected("a field name");
    }
    return name.group();
  }

  @Nullable
  private Matcher take(Pattern token) {
    Matcher matcher = token.matcher(text).region(position, text.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    position = matcher.end();
    return matcher;
  }

  private boolean skip(char c) {
    boolean there = position < text.length() && text.charAt(position) == c;
    if (there) {
      position++;
    }
    return there;
  }

  private InvalidInputException expected(String what) {
    return new InvalidInputException(
        "field path '" + text + "': expected " + what + " at character " + (position + 1));
  }
}
