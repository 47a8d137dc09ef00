package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.ConfigException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.Printable;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/** A mapping in a kubeconfig. Its errors say where it is, and never show a value. */
final class Section {
  private final JsonObject fields;
  private final Path file;
  private final String place;
  private final String entryName;
  private final Consumer<String> warnings;

  private Section(
      @Nullable JsonElement value,
      Path file,
      String place,
      String entryName,
      Consumer<String> warnings) {
    this.entryName = entryName;
    this.warnings = warnings;
    this.file = file;
    this.place = place;
    if (value != null && !value.isJsonNull() && !value.isJsonObject()) {
      throw fault("expected a mapping of keys to values");
    }
    this.fields = value instanceof JsonObject object ? object : new JsonObject();
  }

  static Section root(@Nullable JsonElement value, Path file, Consumer<String> warnings) {
    return new Section(value, file, file.toString(), "", warnings);
  }

  String place() {
    return place;
  }

  Path file() {
    return file;
  }

  /** The name of the user, cluster or context that this is a part of. */
  String entryName() {
    return entryName;
  }

  ConfigException fault(String problem) {
    return new ConfigException(place + ": " + problem);
  }

  JsonObject copy() {
    return fields.deepCopy();
  }

  Set<String> keys() {
    return fields.keySet();
  }

  boolean has(String key) {
    JsonElement value = fields.get(key);
    return !Json.isEmpty(value) && !(Json.isString(value) && Json.text(value).isEmpty());
  }

  /** kubectl ignores other keys, but a misspelt one changes who we are, or where we write. */
  void warnUnlessKnown(String... known) {
    for (String key : keys()) {
      // A missing space after the colon makes the value a part of the key.
      if ((has(key) || key.contains(":")) && !List.of(known).contains(key)) {
        String shown = key.replaceFirst("(?s)([^\\w-]|(?<=.{32})).+", "...");
        warnings.accept(
            Printable.line(
                "%s: the unknown key \"%s\" is ignored; known are %s"
                    .formatted(place, shown, String.join(", ", known))));
      }
    }
  }

  void refuseBoth(String one, String other) {
    if (has(one) && has(other)) {
      throw fault("both " + one + " and " + other + " are set; remove one");
    }
  }

  /** The string, or an empty one. */
  String text(String key) {
    return text(fields.get(key), key);
  }

  private String text(@Nullable JsonElement value, String key) {
    if (value != null && !value.isJsonNull() && !Json.isString(value)) {
      throw fault(key + " must be a string; put it in quotes");
    }
    return Json.text(value);
  }

  String required(String key) {
    if (!has(key)) {
      throw fault(key + " is missing");
    }
    return text(key);
  }

  boolean flag(String key) {
    JsonElement value = Json.at(fields, key);
    if (value != null && !(value instanceof JsonPrimitive flag && flag.isBoolean())) {
      throw fault(key + " must be true or false, without quotes");
    }
    return Json.isTrue(value);
  }

  List<String> texts(String key) {
    return list(key).stream().map(item -> text(item, "each of " + key)).toList();
  }

  Section section(String key) {
    return new Section(fields.get(key), file, place + ", " + key, entryName, warnings);
  }

  List<Section> sections(String key) {
    return list(key).stream()
        .map(item -> new Section(item, file, place + ", " + key, entryName, warnings))
        .toList();
  }

  /** The entries of a list such as {@code users}, by name. */
  Map<String, Section> named(String kind) {
    Map<String, Section> entries = new LinkedHashMap<>();
    for (Section entry : sections(kind + "s")) {
      String name = entry.text("name");
      String where = place + ", " + kind + " \"" + name + "\"";
      if (entries.put(name, new Section(entry.fields, file, where, name, warnings)) != null) {
        throw fault("two " + kind + "s are named \"" + name + "\"");
      }
    }
    return entries;
  }

  /** The settings of such an entry. Any beside them were indented too little. */
  Section body(String kind) {
    warnUnlessKnown("name", kind);
    return new Section(fields.get(kind), file, place, entryName, warnings);
  }

  /** The path, which if relative starts at the kubeconfig's folder. */
  Path path(String key) {
    try {
      return file.toAbsolutePath().resolveSibling(text(key)).normalize();
    } catch (InvalidPathException e) {
      throw fault(key + " is not a valid path");
    }
  }

  /** The PEM text in the file {@code key} or in base64 under {@code key-data}, or an empty one. */
  String pem(String key) {
    String data = key + "-data";
    refuseBoth(key, data);
    if (has(key)) {
      String content = ConfigFiles.readText(path(key), place + ": " + key);
      if (content.isEmpty()) {
        throw fault(key + " " + path(key) + " is empty");
      }
      return content;
    }
    try {
      return new String(Base64.getDecoder().decode(text(data).replaceAll("[\r\n]", "")), UTF_8);
    } catch (IllegalArgumentException e) {
      throw fault(data + " is not base64");
    }
  }

  private List<JsonElement> list(String key) {
    JsonElement value = Json.at(fields, key);
    if (value != null && !value.isJsonArray()) {
      throw fault(key + " must be a list");
    }
    return value == null ? List.of() : value.getAsJsonArray().asList();
  }
}
