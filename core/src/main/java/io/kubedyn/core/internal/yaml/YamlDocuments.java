package io.kubedyn.core.internal.yaml;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/** Builds Gson trees from SnakeYAML's events. */
final class YamlDocuments {
  private final String text;
  private final Parser parser;
  private final Budget budget = new Budget();

  /** An anchor is present but empty while its own content is being read. */
  private final Map<String, Optional<JsonElement>> anchors = new HashMap<>();

  private final IdentityHashMap<JsonElement, Integer> itemLines = new IdentityHashMap<>();
  private int line = 1;

  private YamlDocuments(String text) {
    this.text = text;
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    this.parser = new ParserImpl(new TextCursor(text, budget), options);
  }

  static List<Document> read(String text, String name) {
    requirePrintable(text, name);
    YamlDocuments reader = new YamlDocuments(text);
    try {
      return reader.documents();
    } catch (Refusal e) {
      throw e.at(name, reader.line);
    } catch (MarkedYAMLException e) {
      throw SyntaxFaults.describe(e, text, name);
    } catch (YAMLException | IllegalArgumentException e) {
      // The scanner leaves the range of an escape or a version number to the JDK to check.
      throw new DocumentException(
          name, reader.line, "not valid YAML: an escape, tag or directive is malformed");
    }
  }

  private static void requirePrintable(String text, String name) {
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      if (c == 0x7F || !StreamReader.isPrintable(c)) {
        throw new DocumentException(
            name,
            Encodings.lineAt(text, i),
            "a control character, which YAML allows only as an escape in double quotes");
      }
      i += Character.charCount(c);
    }
  }

  private List<Document> documents() {
    List<Document> documents = new ArrayList<>();
    for (Event event = next(); !event.is(Event.ID.StreamEnd); event = next()) {
      if (event instanceof NodeEvent root) {
        int start = line;
        anchors.clear();
        JsonElement value = value(root, 0, false);
        if (!value.isJsonNull()) {
          documents.add(new Document(value, start, itemLines));
        }
      }
    }
    return documents;
  }

  private Event next() {
    Event event = parser.getEvent();
    line = event.getStartMark().getLine() + 1;
    return event;
  }

  private JsonElement value(NodeEvent event, int depth, boolean holdsItems) {
    return Scalars.asValue(node(event, depth, holdsItems));
  }

  private JsonElement node(NodeEvent event, int depth, boolean holdsItems) {
    String anchor = event.getAnchor();
    if (event instanceof AliasEvent) {
      return aliased(anchor, depth);
    }
    if (anchor != null) {
      budget.addAnchor();
      anchors.put(anchor, Optional.empty());
    }
    JsonElement node;
    if (event instanceof ScalarEvent scalar) {
      node = scalar(scalar);
    } else {
      budget.addCollection(depth);
      node = event.is(Event.ID.MappingStart) ? mapping(event, depth) : list(depth, holdsItems);
    }
    if (anchor != null) {
      // An anchor of the same name further in comes later in the text, and stays.
      anchors.replace(anchor, Optional.empty(), Optional.of(node));
    }
    return node;
  }

  private JsonElement aliased(String anchor, int depth) {
    Optional<JsonElement> known = anchors.get(anchor);
    if (known == null) {
      throw new Refusal(
          "an alias has no anchor earlier in its document; quote a value that starts with *");
    }
    JsonElement value = known.orElseThrow(() -> new Refusal("an alias is inside its own anchor"));
    budget.addCopyOf(value, depth);
    return value.deepCopy();
  }

  private JsonElement scalar(ScalarEvent event) {
    budget.addScalar();
    String content =
        event.getScalarStyle() == DumperOptions.ScalarStyle.DOUBLE_QUOTED
            ? Scalars.wellFormed(event.getValue())
            : event.getValue();
    if (event.getTag() != null) {
      return Scalars.tagged(event.getTag(), content);
    }
    return event.isPlain() ? Scalars.plain(content) : new JsonPrimitive(content);
  }

  private JsonArray list(int depth, boolean holdsItems) {
    JsonArray list = new JsonArray();
    while (next() instanceof NodeEvent event) {
      int start = line;
      JsonElement element = value(event, depth + 1, false);
      if (holdsItems && element.isJsonObject()) {
        itemLines.put(element, start);
      }
      list.add(element);
    }
    return list;
  }

  /** Later keys replace earlier ones, and a merge counts where it stands. */
  private JsonObject mapping(Event start, int depth) {
    if (text.startsWith("{{", start.getStartMark().getIndex())) {
      throw new Refusal(SyntaxFaults.TEMPLATE);
    }
    JsonObject mapping = new JsonObject();
    Set<String> topKeys = new HashSet<>();
    Map<String, Integer> repeated = new HashMap<>();
    while (next() instanceof NodeEvent event) {
      if (isMergeKey(event)) {
        merge(value((NodeEvent) next(), depth + 1, false), mapping);
        continue;
      }
      String key = key(event, depth);
      if (depth == 0 && !topKeys.add(key)) {
        repeated.putIfAbsent(key, line);
      }
      mapping.add(key, value((NodeEvent) next(), depth + 1, key.equals("items")));
    }
    if (repeated.containsKey("kind") && repeated.containsKey("metadata")) {
      line = Collections.min(repeated.values());
      throw new Refusal(
          "a second object begins here and would replace the first; put --- between them");
    }
    return mapping;
  }

  private String key(NodeEvent event, int depth) {
    if (event instanceof ScalarEvent key && key.isPlain() && key.getValue().startsWith("\u00A0")) {
      throw new Refusal("a no-break space indents this line; use plain spaces");
    }
    return Scalars.asKey(node(event, depth + 1, false));
  }

  private static boolean isMergeKey(Event event) {
    return event instanceof ScalarEvent key
        && key.getValue().equals("<<")
        && (key.getTag() == null ? key.isPlain() : Scalars.isMergeTag(key.getTag()));
  }

  /** Of several sources, the first has the last word. */
  private static void merge(JsonElement source, JsonObject into) {
    List<JsonElement> sources = source instanceof JsonArray list ? list.asList() : List.of(source);
    for (int i = sources.size() - 1; i >= 0; i--) {
      if (!(sources.get(i) instanceof JsonObject mapping)) {
        throw new Refusal("a merge key (<<) needs a mapping or a list of mappings");
      }
      into.asMap().putAll(mapping.asMap());
    }
  }
}
