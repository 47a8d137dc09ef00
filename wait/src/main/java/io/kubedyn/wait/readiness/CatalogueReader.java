package io.kubedyn.wait.readiness;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.core.internal.yaml.Document;
import io.kubedyn.core.internal.yaml.DocumentException;
import io.kubedyn.core.internal.yaml.Documents;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import javax.annotation.Nullable;

/** Reads a catalogue's file, and refuses whatever it does not understand. */
final class CatalogueReader {
  private static final Map<String, State> STATES =
      Map.of("ready", State.CURRENT, "busy", State.IN_PROGRESS, "failed", State.FAILED);

  private CatalogueReader() {}

  static List<CatalogueEntry> read(InputStream content, String source) throws IOException {
    List<CatalogueEntry> entries = new ArrayList<>();
    try {
      for (Document document : Documents.read(content, source)) {
        try {
          if (!document.value().isJsonNull()) {
            JsonObject file = mapping(document.value(), "a document", "group", "entries");
            require(
                Json.isString(file.get("group")),
                "a document needs a group, which is \"\" for the core group");
            require(
                Json.text(file, "group").matches("[a-z0-9.-]*"),
                "a group is written as example.com, without a version");
            list(file, "entries")
                .forEach(entry -> entries.add(entry(source, Json.text(file, "group"), entry)));
          }
        } catch (InvalidInputException e) {
          throw new InvalidInputException(
              source + ":" + document.line() + ": " + e.getMessage(), e);
        }
      }
    } catch (DocumentException e) {
      throw new InvalidInputException(String.valueOf(e.getMessage()), e);
    }
    require(!entries.isEmpty(), source + " has no entries");
    return entries;
  }

  private static CatalogueEntry entry(String source, String group, JsonElement json) {
    JsonObject entry = mapping(json, "an entry", "kinds", "checks", "otherwise");
    require(
        list(entry, "kinds").stream().allMatch(kind -> Json.text(kind).matches("[A-Z]\\w*")),
        "kinds must be a list of names such as Backup, without their group");
    require(
        !entry.has("otherwise") || Json.text(entry, "otherwise").matches("busy|general"),
        "otherwise must be busy or general");
    return new CatalogueEntry(
        source,
        group,
        Json.strings(entry, "kinds"),
        list(entry, "checks").stream().map(CatalogueReader::check).toList(),
        !Json.text(entry, "otherwise").equals("general"));
  }

  private static CatalogueEntry.Check check(JsonElement json) {
    Map.Entry<String, JsonElement> check =
        single(mapping(json, "a check", "ready", "busy", "failed"), "a check");
    return new CatalogueEntry.Check(
        requireNonNull(STATES.get(check.getKey())), tests(check.getValue()));
  }

  private static List<CatalogueEntry.FieldTest> tests(JsonElement json) {
    require(
        json.isJsonObject() && !Json.isEmpty(json),
        "a check must map the paths of fields to values");
    return json.getAsJsonObject().entrySet().stream()
        .map(
            test -> {
              FieldPath path = FieldPath.parse(test.getKey());
              return new CatalogueEntry.FieldTest(path, test(path, test.getValue()));
            })
        .toList();
  }

  private static Predicate<JsonElement> test(FieldPath path, JsonElement expected) {
    if (expected.isJsonNull()) {
      return tree ->
          Json.isEmpty(path.find(tree)) || Json.equal(path.find(tree), new JsonPrimitive(""));
    }
    if (expected instanceof JsonArray choices) {
      List<Predicate<JsonElement>> tests =
          choices.asList().stream().map(choice -> test(path, choice)).toList();
      return tree -> tests.stream().anyMatch(test -> test.test(tree));
    }
    if (expected.isJsonPrimitive()) {
      String text = expected.getAsString();
      String start = text.replaceFirst("\\*$", "");
      return tree ->
          path.find(tree) instanceof JsonPrimitive value
              && (start.equals(text)
                  ? value.getAsString().equalsIgnoreCase(text)
                  : value.getAsString().regionMatches(true, 0, start, 0, start.length()));
    }
    Map.Entry<String, JsonElement> operator =
        single(mapping(expected, "a test", "not", "any", "below", "differsFrom"), "a test");
    return switch (operator.getKey()) {
      case "not" -> test(path, operator.getValue()).negate();
      case "any" -> {
        List<CatalogueEntry.FieldTest> tests = tests(operator.getValue());
        yield tree ->
            elements(path.find(tree)).stream()
                .anyMatch(element -> tests.stream().allMatch(test -> test.holds().test(element)));
      }
      case "below" -> {
        JsonElement bound = operator.getValue();
        FieldPath other = Json.isString(bound) ? FieldPath.parse(bound.getAsString()) : null;
        require(
            other != null || Json.integer(bound).isPresent(),
            "below needs a path or a whole number");
        yield tree -> count(path.find(tree)) < count(other == null ? bound : other.find(tree));
      }
      default -> {
        FieldPath other = FieldPath.parse(Json.text(operator.getValue()));
        yield tree -> !Json.text(path.find(tree)).equals(Json.text(other.find(tree)));
      }
    };
  }

  /** Go leaves a count of zero out, and some controllers quote their numbers. */
  private static long count(@Nullable JsonElement value) {
    return Json.text(value).matches("-?\\d{1,18}") ? Long.parseLong(Json.text(value)) : 0;
  }

  private static Collection<JsonElement> elements(@Nullable JsonElement holder) {
    return holder instanceof JsonObject map
        ? map.asMap().values()
        : holder instanceof JsonArray list ? list.asList() : List.of();
  }

  private static JsonObject mapping(JsonElement json, String what, String... keys) {
    require(json.isJsonObject(), what + " must be a mapping with keys from " + List.of(keys));
    for (String key : json.getAsJsonObject().keySet()) {
      require(
          List.of(keys).contains(key),
          what
              + " has the unknown key \""
              + Printable.line(key)
              + "\"; use one of "
              + List.of(keys));
    }
    return json.getAsJsonObject();
  }

  private static Map.Entry<String, JsonElement> single(JsonObject mapping, String what) {
    require(mapping.size() == 1, what + " must have exactly one key");
    return mapping.entrySet().iterator().next();
  }

  private static List<JsonElement> list(JsonObject holder, String key) {
    require(
        holder.get(key) instanceof JsonArray list && !list.isEmpty(),
        key + " must be a list that is not empty");
    return holder.getAsJsonArray(key).asList();
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new InvalidInputException(otherwise);
    }
  }
}
