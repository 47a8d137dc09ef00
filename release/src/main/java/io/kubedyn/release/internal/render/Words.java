package io.kubedyn.release.internal.render;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.secret.SecretMask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The words of a rendered chart, to compare renderings whose lines may have moved. Each is counted
 * alone, with the word before it, and at its exact place.
 */
final class Words {
  /** Other punctuation is part of a word, so that a number differs from an error that quotes it. */
  private static final Pattern SEPARATOR = Pattern.compile("(?:\":\"?|[\\s\"])++");

  /** Joins a place and its word. No word holds it. */
  private static final String AT = "\n";

  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{32,}");

  /** What bcrypt, a digest or a cipher gives. A time, a UUID or a short suffix is not as long. */
  private static final Pattern HASH = Pattern.compile("[A-Za-z0-9+/.]{24,}");

  /** A certificate or a key, as it is or in base64. */
  private static final Pattern PEM = Pattern.compile("\\s*+(?:-----BEGIN|LS0tLS1CRUdJT)");

  /** Charts use it to restart pods after a change, so any new value is as right as another. */
  private static final Pattern CHECKSUM_KEY = Pattern.compile("(?i)checksum");

  private final Map<String, Integer> counts = new HashMap<>();
  private final Set<String> content = new HashSet<>();
  private final Set<String> digests = new HashSet<>();
  private final Set<String> hashes = new HashSet<>();

  final Misprints misprints = new Misprints();

  Words(List<KubeObject> objects) {
    for (KubeObject object : objects) {
      boolean isSecret = object.kind().equals("Secret");
      add(object.ref().toString(), "", object.toJsonTree(), isSecret);
      if (isSecret && object.get("data").orElse(null) instanceof JsonObject data) {
        data.keySet()
            .forEach(
                key ->
                    SecretMask.decoded(Json.text(data, key))
                        .ifPresent(
                            text -> {
                              content.addAll(count(object.ref() + " " + key, key, text));
                              findHashes(text);
                            }));
      }
    }
  }

  boolean isSameAs(Words other) {
    return counts.equals(other.counts);
  }

  /** The words that are here more often than in the other. */
  Stream<String> beyond(Words other) {
    return counts.keySet().stream().filter(isMoreOftenThanIn(other));
  }

  Predicate<String> isMoreOftenThanIn(Words other) {
    return word -> counts.getOrDefault(word, 0) > other.counts.getOrDefault(word, 0);
  }

  /**
   * How much of this is lost between two other renderings. As evidence, a word at its place
   * outweighs the word alone and with each of its neighbours.
   */
  long lostBetween(Words before, Words after) {
    return beyond(after)
        .filter(before.isMoreOftenThanIn(after))
        .mapToInt(word -> word.contains(AT) ? 4 : 1)
        .sum();
  }

  /** Whether it is neither a digest or checksum, nor a word at its place, which may move. */
  boolean isContent(String word) {
    return content.contains(word);
  }

  /** Whether it is a digest outside a Secret, and not named a checksum. */
  boolean isDigest(String word) {
    return digests.contains(word);
  }

  /** Whether the other has each word of this one that may be a hash. */
  boolean hasOnlyHashesOf(Words other) {
    return other.hashes.containsAll(hashes);
  }

  private void add(String path, String key, JsonElement value, boolean isSecret) {
    if (value instanceof JsonObject fields) {
      fields
          .asMap()
          .forEach(
              (name, field) -> {
                content.addAll(count(path + ":" + name, "", name));
                add(path + "." + name, name, field, isSecret);
              });
    } else if (value instanceof JsonArray list) {
      for (int i = 0; i < list.size(); i++) {
        add(path + "[" + i + "]", key, list.get(i), isSecret);
      }
    } else if (value.isJsonPrimitive()) {
      String text = value.getAsString();
      List<String> forms = count(path, key, text);
      if (isSecret || !CHECKSUM_KEY.matcher(key).find()) {
        (!isSecret && DIGEST.matcher(text).matches() ? digests : content).addAll(forms);
        findHashes(text);
      }
    }
  }

  private void findHashes(String text) {
    if (!PEM.matcher(text).lookingAt()) {
      HASH.matcher(text).results().forEach(found -> hashes.add(found.group()));
    }
  }

  /** Returns the words, alone and with the one before. */
  private List<String> count(String path, String key, String text) {
    String[] words = SEPARATOR.split(text, -1);
    List<String> forms = new ArrayList<>();
    for (int i = 0; i < words.length; i++) {
      forms.add(words[i]);
      forms.add((i == 0 ? key : words[i - 1]) + " " + words[i]);
      counts.merge(path + "#" + i + AT + words[i], 1, Integer::sum);
    }
    forms.forEach(form -> counts.merge(form, 1, Integer::sum));
    misprints.findIn(path, text);
    return forms;
  }
}
