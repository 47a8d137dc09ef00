package io.kubedyn.core.internal.yaml;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.kubedyn.core.internal.json.JsonReaders;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds Gson trees from JSON objects that follow one another. */
final class JsonDocuments {
  private static final Pattern GSON_LINE = Pattern.compile(" at line (\\d+) column ");

  private final String text;
  private final Budget budget = new Budget();
  private final IdentityHashMap<JsonElement, Integer> itemLines = new IdentityHashMap<>();

  /** Follows Gson from brace to brace, since Gson keeps its position to itself. */
  private int index;

  private int line = 1;

  private JsonDocuments(String text) {
    this.text = text;
  }

  static List<Document> read(String text, String name) {
    return new JsonDocuments(text).documents(name);
  }

  private List<Document> documents(String name) {
    List<Document> documents = new ArrayList<>();
    while (skipBlanks()) {
      int start = line;
      if (text.charAt(index) != '{') {
        throw new DocumentException(
            name, line, "not valid JSON: text follows the end of an object");
      }
      JsonReader reader = strictReaderFrom(index);
      try {
        documents.add(new Document(value(reader, 0, false), start, itemLines));
      } catch (Refusal e) {
        throw e.at(name, start + linesRead(reader));
      } catch (EOFException e) {
        throw new DocumentException(
            name, start + linesRead(reader), "not valid JSON: it ends too soon");
      } catch (IOException e) {
        throw new DocumentException(
            name,
            start + linesRead(reader),
            text.startsWith("{{", index - 1)
                ? SyntaxFaults.TEMPLATE
                : "not valid JSON: check the commas, quotes and brackets here");
      }
    }
    return documents;
  }

  private JsonReader strictReaderFrom(int start) {
    Reader rest =
        new Reader() {
          private int position = start;

          @Override
          public int read(char[] buffer, int offset, int length) {
            if (position == text.length()) {
              return -1;
            }
            int count = Math.min(length, text.length() - position);
            text.getChars(position, position + count, buffer, offset);
            position += count;
            budget.reach(position);
            return count;
          }

          @Override
          public void close() {}
        };
    return JsonReaders.strict(rest);
  }

  private JsonElement value(JsonReader reader, int depth, boolean holdsItems) throws IOException {
    JsonToken token = reader.peek();
    if (token == JsonToken.BEGIN_OBJECT || token == JsonToken.BEGIN_ARRAY) {
      budget.addCollection(depth);
      return token == JsonToken.BEGIN_OBJECT
          ? object(reader, depth, holdsItems)
          : array(reader, depth, holdsItems);
    }
    budget.addScalar();
    return switch (token) {
      case STRING -> new JsonPrimitive(Scalars.wellFormed(reader.nextString()));
      case NUMBER -> Numbers.parseJson(reader.nextString());
      case BOOLEAN -> new JsonPrimitive(reader.nextBoolean());
      default -> {
        reader.nextNull();
        yield JsonNull.INSTANCE;
      }
    };
  }

  private JsonObject object(JsonReader reader, int depth, boolean isItem) throws IOException {
    JsonObject object = new JsonObject();
    reader.beginObject();
    passBrace();
    if (isItem) {
      itemLines.put(object, line);
    }
    while (reader.hasNext()) {
      budget.addScalar();
      String key = Scalars.wellFormed(reader.nextName());
      object.add(key, value(reader, depth + 1, key.equals("items")));
    }
    reader.endObject();
    passBrace();
    return object;
  }

  private JsonArray array(JsonReader reader, int depth, boolean holdsItems) throws IOException {
    JsonArray array = new JsonArray();
    reader.beginArray();
    while (reader.hasNext()) {
      array.add(value(reader, depth + 1, holdsItems));
    }
    reader.endArray();
    return array;
  }

  /** Moves past the brace that Gson has just read, over text that it has found valid. */
  private void passBrace() {
    boolean quoted = false;
    while (true) {
      char c = text.charAt(index++);
      if (c == '\\') {
        index++;
      } else if (c == '"') {
        quoted = !quoted;
      } else if (c == '\n') {
        line++;
      } else if (!quoted && (c == '{' || c == '}')) {
        return;
      }
    }
  }

  /** Returns whether anything else follows. */
  private boolean skipBlanks() {
    while (index < text.length() && " \t\r\n\uFEFF".indexOf(text.charAt(index)) >= 0) {
      if (text.charAt(index++) == '\n') {
        line++;
      }
    }
    return index < text.length();
  }

  private static int linesRead(JsonReader reader) {
    Matcher position = GSON_LINE.matcher(reader.toString());
    return position.find() ? Integer.parseInt(position.group(1)) - 1 : 0;
  }
}
