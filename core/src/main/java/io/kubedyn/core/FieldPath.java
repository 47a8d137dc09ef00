package io.kubedyn.core;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * The path to one value in an object.
 *
 * <pre>{@code
 * spec.replicas                                  keys
 * metadata.labels["app.kubernetes.io/name"]      a key with dots or other punctuation
 * spec.containers[0].image                       a list element by position
 * spec.containers[name=web].image                the first element whose fields match
 * }</pre>
 *
 * <p>A leading dot is allowed. Quoted text is a JSON string. {@link #toString()} parses back.
 */
public final class FieldPath {
  private final List<PathStep> steps;

  FieldPath(List<PathStep> steps) {
    this.steps = List.copyOf(steps);
  }

  /**
   * Parses a path.
   *
   * @throws InvalidInputException if it is malformed; the message gives the position
   */
  public static FieldPath parse(String path) {
    return new FieldPath(new FieldPathParser(path).steps());
  }

  /** A path of keys, each taken literally. */
  public static FieldPath of(String key, String... more) {
    return new FieldPath(
        Stream.concat(Stream.of(key), Stream.of(more)).<PathStep>map(PathStep.Key::new).toList());
  }

  /**
   * This path, continued by a key that is taken literally.
   *
   * @hidden
   */
  @Internal
  public FieldPath child(String key) {
    return then(new PathStep.Key(key));
  }

  /**
   * This path, continued by a position in a list.
   *
   * @hidden
   */
  @Internal
  public FieldPath element(int index) {
    if (index < 0) {
      throw new IllegalArgumentException("index must not be negative, but is " + index);
    }
    return then(new PathStep.Index(index));
  }

  /**
   * This path, continued by the first element of a list whose fields have these values.
   *
   * @hidden
   */
  @Internal
  public FieldPath element(Map<String, String> fields) {
    if (fields.isEmpty()) {
      throw new IllegalArgumentException("name at least one field to match");
    }
    return then(new PathStep.Match(new TreeMap<>(fields)));
  }

  /**
   * This path without its last step; empty if it has only one.
   *
   * @hidden
   */
  @Internal
  public Optional<FieldPath> parent() {
    return steps.size() == 1
        ? Optional.empty()
        : Optional.of(new FieldPath(steps.subList(0, steps.size() - 1)));
  }

  /**
   * Whether this path is {@code prefix}, or leads on from it.
   *
   * @hidden
   */
  @Internal
  public boolean startsWith(FieldPath prefix) {
    return steps.size() >= prefix.steps.size()
        && steps.subList(0, prefix.steps.size()).equals(prefix.steps);
  }

  /**
   * The keys on this path, without the steps into lists.
   *
   * @hidden
   */
  @Internal
  public List<String> keys() {
    return steps.stream()
        .flatMap(step -> step instanceof PathStep.Key key ? Stream.of(key.name()) : Stream.empty())
        .toList();
  }

  /**
   * What this path leads to in a tree, which is not copied.
   *
   * @hidden
   */
  @Internal
  @Nullable
  public JsonElement find(JsonElement root) {
    JsonElement current = root;
    for (PathStep step : steps) {
      current = step.find(current);
    }
    return current;
  }

  /** A tree with the value set, or removed if it is null. Only what lies on the path is copied. */
  JsonObject replaced(JsonObject root, @Nullable JsonElement value) {
    return replaced(root, 0, value).getAsJsonObject();
  }

  private JsonElement replaced(
      @Nullable JsonElement parent, int depth, @Nullable JsonElement value) {
    PathStep step = steps.get(depth);
    JsonElement child =
        depth == steps.size() - 1 ? value : replaced(step.find(parent), depth + 1, value);
    JsonElement copy = step.replaced(parent == null || parent.isJsonNull() ? null : parent, child);
    if (copy == null) {
      throw new InvalidInputException(
          "cannot set "
              + this
              + ": "
              + new FieldPath(steps.subList(0, depth))
              + " has no place for "
              + step);
    }
    return copy;
  }

  private FieldPath then(PathStep step) {
    return new FieldPath(Stream.concat(steps.stream(), Stream.of(step)).toList());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FieldPath that && steps.equals(that.steps);
  }

  @Override
  public int hashCode() {
    return steps.hashCode();
  }

  @Override
  public String toString() {
    String text = steps.stream().map(PathStep::toString).collect(joining());
    return text.startsWith(".") ? text.substring(1) : text;
  }
}
