package io.kubedyn.internal.fields;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.normalize.SemanticEquality;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A field that is left to others: a {@link FieldPath} in which {@code [*]} is every element. */
public final class FieldPattern {
  /** Quoted text is matched too, so that a {@code [*]} inside it is passed over. */
  private static final Pattern TOKEN = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|\\[\\*]");

  private static final Pattern KEY_STEP = Pattern.compile("\\..*|\\[\"(?:[^\"\\\\]++|\\\\.)*+\"]");
  private static final Pattern NEVER_APPLIED =
      Pattern.compile(
          "\\[[^\"].*|apiVersion|kind|metadata|metadata\\.(name|namespace|uid|resourceVersion"
              + "|generation|creationTimestamp|deletionTimestamp|managedFields([.\\[].*)?)");
  private static final Pattern STRING_MAP =
      Pattern.compile("(.*\\.)?metadata\\.(labels|annotations)");
  private static final Set<String> DATA_MAPS = Set.of("data", "stringData", "binaryData");

  /** One field, as the object to send and the live object each name it. */
  record Match(FieldPath desired, FieldPath live) {}

  private final String text;
  private final FieldPath head;

  /** What follows each {@code [*]}, as text that continues a path. */
  private final List<String> tails;

  private FieldPattern(String text, FieldPath head, List<String> tails) {
    this.text = text;
    this.head = head;
    this.tails = List.copyOf(tails);
  }

  /**
   * Parses a pattern.
   *
   * @throws InvalidInputException if it is malformed, or can take effect on no object
   */
  public static FieldPattern parse(String text) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (Matcher token = TOKEN.matcher(text); token.find(); ) {
      if (token.group().equals("[*]")) {
        parts.add(text.substring(start, token.start()));
        start = token.end();
      }
    }
    parts.add(text.substring(start));
    FieldPath sample = FieldPath.parse(String.join("[0]", parts));
    // To leave every element is to leave the list.
    while (parts.size() > 1 && parts.get(parts.size() - 1).isEmpty()) {
      parts.remove(parts.size() - 1);
    }
    if (parts.get(0).isEmpty()
        || NEVER_APPLIED.matcher(FieldPath.parse(parts.get(0)).toString()).matches()) {
      throw refusal(text, "it is not a field that an apply can change");
    }
    if (grandparents(sample).anyMatch(above -> STRING_MAP.matcher(above.toString()).matches())) {
      throw dottedKey(text);
    }
    return new FieldPattern(text, FieldPath.parse(parts.get(0)), parts.subList(1, parts.size()));
  }

  /**
   * Checks the pattern against the shape of an object. A field that the object lacks is no fault.
   *
   * @throws InvalidInputException if it can never take effect on such an object
   */
  public void check(KubeObject desired) {
    var unused = matches(desired, desired);
  }

  /** Whether an object has any of the fields. */
  public boolean isIn(KubeObject object) {
    KubeObject stored = SemanticEquality.asStored(object);
    return matches(stored, stored).stream()
        .anyMatch(match -> stored.get(match.desired()).isPresent());
  }

  /** Whether it names one key of this object, which is a Secret. */
  public boolean isSecretKey(KubeObject object) {
    return object.gvk().groupKind().equals("Secret")
        && headFor("Secret").parent().equals(Optional.of(FieldPath.of("data")));
  }

  /** The keys on its path, without the steps into lists. */
  public List<String> keys() {
    return FieldPath.parse(head + String.join("", tails)).keys();
  }

  public InvalidInputException refusal(String cause) {
    return refusal(text, cause);
  }

  /** The fields that it stands for. An element that the live object lacks is new, and has none. */
  List<Match> matches(KubeObject desired, KubeObject live) {
    FieldPath start = headFor(desired.gvk().groupKind());
    List<Match> matches = List.of(new Match(start, start));
    ListKeys keys = new ListKeys(live);
    for (String tail : tails) {
      matches = matches.stream().flatMap(list -> expand(list, tail, desired, live, keys)).toList();
    }
    matches.forEach(match -> checkShape(match.desired(), desired));
    return matches;
  }

  /** A Secret's {@code stringData} is sent, and stored, as {@code data}. */
  private FieldPath headFor(String groupKind) {
    if (Set.of("Secret", "ConfigMap").contains(groupKind)
        && grandparents(head).anyMatch(above -> DATA_MAPS.contains(above.toString()))) {
      throw dottedKey(text);
    }
    return groupKind.equals("Secret") && head.startsWith(FieldPath.of("stringData"))
        ? FieldPath.parse(head.toString().replaceFirst("stringData", "data"))
        : head;
  }

  private Stream<Match> expand(
      Match at, String tail, KubeObject desired, KubeObject live, ListKeys keys) {
    checkShape(at.desired(), desired);
    JsonElement asked = desired.get(at.desired()).orElse(null);
    JsonElement held = live.get(at.live()).orElse(null);
    if (asked != null && asked.isJsonPrimitive()) {
      throw refusal(text, at.desired() + " is not a list");
    }
    List<Match> elements = new ArrayList<>();
    if (asked instanceof JsonObject wanted && held instanceof JsonObject stored) {
      wanted.keySet().stream()
          .filter(stored::has)
          .forEach(key -> elements.add(new Match(at.desired().child(key), at.live().child(key))));
    } else if (asked instanceof JsonArray wanted && held instanceof JsonArray stored) {
      Set<String> recorded = keys.of(at.live());
      if (recorded.stream().anyMatch(key -> tail.equals("." + key))) {
        throw refusal(text, "that field identifies the elements of " + at.desired());
      }
      Map<Integer, Integer> pairs =
          ListKeys.pair(wanted, stored, recorded, key -> tail.equals("." + key));
      pairs.forEach(
          (from, to) ->
              elements.add(
                  new Match(
                      at.desired().element(from),
                      ListKeys.pathOf(at.live(), stored, to, recorded))));
    }
    return elements.stream()
        .map(e -> new Match(FieldPath.parse(e.desired() + tail), FieldPath.parse(e.live() + tail)));
  }

  /** Looks at the last value on the path that exists, and at the step that leads on from it. */
  private void checkShape(FieldPath path, KubeObject object) {
    FieldPath above = path.parent().orElse(null);
    if (above == null || object.get(path).isPresent()) {
      return;
    }
    JsonElement value = object.get(above).filter(found -> !found.isJsonNull()).orElse(null);
    boolean byKey =
        KEY_STEP.matcher(path.toString().substring(above.toString().length())).matches();
    if (value == null) {
      checkShape(above, object);
    } else if (value.isJsonArray() && byKey) {
      throw refusal(text, above + " is a list; write [*] after it for every element");
    } else if (value.isJsonPrimitive() || (value.isJsonObject() && !byKey)) {
      throw refusal(text, above + (byKey ? " has no fields" : " is not a list"));
    }
  }

  /** Nearest first. */
  private static Stream<FieldPath> ancestors(FieldPath path) {
    return path.parent().stream()
        .flatMap(parent -> Stream.concat(Stream.of(parent), ancestors(parent)));
  }

  private static Stream<FieldPath> grandparents(FieldPath path) {
    return ancestors(path).skip(1);
  }

  private static InvalidInputException dottedKey(String text) {
    return refusal(text, "it leads into a string; write a key with dots as [\"example.com/key\"]");
  }

  private static InvalidInputException refusal(String text, String cause) {
    return new InvalidInputException("cannot leave " + text + " to others: " + cause);
  }
}
