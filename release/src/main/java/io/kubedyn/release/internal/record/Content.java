package io.kubedyn.release.internal.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.internal.normalize.ServerSetFields;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.order.Annotations;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a revision deploys: a record's JSON, of which the members, hooks, chart and values are read.
 * It holds secrets.
 */
public final class Content {
  /** These run no more once a release is installed, and charts often give them random content. */
  private static final Set<String> NOT_OF_UPGRADES = Set.of("pre-install", "post-install", "test");

  /** What Helm writes before each document of a chart. */
  private static final Pattern TEMPLATE_HEADER =
      Pattern.compile("^---\n# Source: (.*)\n", Pattern.MULTILINE | Pattern.UNIX_LINES);

  /** Users store this field, so it never changes. Helm ignores it. */
  private static final String WHOLE_NUMBERS = "kubedyn.io/whole-numbers";

  private final JsonObject json;
  private final String source;

  /** Takes over the tree. {@code source} names the content in errors. */
  public Content(JsonObject json, String source) {
    this.json = json;
    this.source = source;
  }

  /** Plain manifests, as a chart that has only a name. */
  public static Content of(ReleaseName release, List<KubeObject> objects) {
    Map<Boolean, List<KubeObject>> isHook =
        objects.stream()
            .map(ServerSetFields::withoutServerFields)
            .collect(partitioningBy(Annotations::isHook));
    return new Content(
        Models.toTree(
                Map.of(
                    "chart",
                        Map.of(
                            "metadata",
                            Map.of("apiVersion", "v2", "name", release.name(), "version", "0.0.0")),
                    "manifest", "---\n" + Manifests.toYaml(requireNonNull(isHook.get(false))),
                    "hooks",
                        requireNonNull(isHook.get(true)).stream().map(Content::hookOf).toList()))
            .getAsJsonObject(),
        release.toString());
  }

  /** One that only Argo CD's annotation makes a hook has no events, so Helm passes over it. */
  private static Map<String, Object> hookOf(KubeObject hook) {
    return Map.of(
        "name", hook.name(),
        "kind", hook.kind(),
        "path", hook.kind() + "/" + hook.name(),
        "manifest", Manifests.toYaml(List.of(hook)),
        "events",
            Annotations.hookEvents(hook, Annotations.HELM_HOOK)
                .map(event -> event.toLowerCase(Locale.ROOT).replaceFirst("^test-.*", "test"))
                .toList(),
        "weight", Annotations.integer(hook, "helm.sh/hook-weight"),
        "delete_policies",
            Optional.ofNullable(hook.annotations().get("helm.sh/hook-delete-policy")).stream()
                .flatMap(policies -> Stream.of(policies.split(",", -1)))
                .map(String::strip)
                .toList(),
        "last_run", Map.of("phase", ""));
  }

  /**
   * One with Argo CD's hook annotation gets Helm's mark at once, so that nothing takes it for a
   * hook.
   */
  public List<KubeObject> members() {
    return parseManifest().stream()
        .map(
            member ->
                member.annotations().containsKey(Annotations.ARGO_HOOK)
                    ? member.with(SetMarks.HELM_RELEASE, Json.text(json, "name"))
                    : member)
        .toList();
  }

  /** The members and all hooks. */
  public List<KubeObject> objects() {
    return Stream.concat(members().stream(), hooks(events -> true).stream()).toList();
  }

  /** The hooks whose events, as Helm names them, pass a test. */
  public List<KubeObject> hooks(Predicate<List<String>> events) {
    return Json.objects(json, "hooks").stream()
        .filter(hook -> events.test(Json.strings(hook, "events")))
        .flatMap(
            hook -> parse(Json.text(hook, "manifest"), origin(Json.text(hook, "path"))).stream())
        .toList();
  }

  /**
   * For each template and kind that has install hooks only in the other content, takes its hooks.
   */
  public Content withInstallHooksOf(Content install) {
    Set<List<String>> missing = new HashSet<>(install.placesOfInstallHooks());
    missing.removeAll(placesOfInstallHooks());
    JsonArray hooks = new JsonArray();
    Stream.concat(
            Json.objects(json, "hooks").stream().filter(hook -> !missing.contains(placeOf(hook))),
            Json.objects(install.json, "hooks").stream()
                .filter(hook -> missing.contains(placeOf(hook))))
        .forEach(hooks::add);
    JsonObject merged = toJson();
    merged.add("hooks", hooks);
    return new Content(merged, source);
  }

  private Set<List<String>> placesOfInstallHooks() {
    return Json.objects(json, "hooks").stream()
        .filter(
            hook ->
                Json.strings(hook, "events").stream().anyMatch(event -> event.endsWith("-install")))
        .map(Content::placeOf)
        .collect(toSet());
  }

  /** Not its name, which often holds the revision. */
  private static List<String> placeOf(JsonObject hook) {
    return List.of(Json.text(hook, "path"), Json.text(hook, "kind"));
  }

  /** Whether an upgrade from this content to the other would have nothing to do or to record. */
  public boolean isSameAs(Content other) {
    Predicate<List<String>> counts =
        events -> events.isEmpty() || !NOT_OF_UPGRADES.containsAll(events);
    boolean sameChart =
        Json.equal(Json.at(json, "chart", "metadata"), Json.at(other.json, "chart", "metadata"));
    // Without templates, nothing is random.
    Predicate<List<String>> compared =
        Json.isEmpty(Json.at(json, "chart", "templates")) ? events -> true : counts;
    return sameChart
        && Json.equal(values(), other.values())
        && templates().equals(other.templates())
        && (manifest().equals(other.manifest())
            || Set.copyOf(members()).equals(Set.copyOf(other.members())))
        && Set.copyOf(hooks(compared)).equals(Set.copyOf(other.hooks(compared)));
  }

  /** The values that the user gave. */
  public JsonObject values() {
    return part("config").orElseGet(JsonObject::new);
  }

  /** Those of the values that the chart got as integers; empty if Helm has written the record. */
  public Optional<JsonObject> wholeNumbers() {
    return part(WHOLE_NUMBERS);
  }

  public Content withWholeNumbers(JsonObject wholeNumbers) {
    JsonObject changed = toJson();
    changed.add(WHOLE_NUMBERS, wholeNumbers.deepCopy());
    return new Content(changed, source);
  }

  private Optional<JsonObject> part(String key) {
    return Json.at(json, key) instanceof JsonObject part
        ? Optional.of(part.deepCopy())
        : Optional.empty();
  }

  String manifest() {
    return Json.text(json, "manifest");
  }

  /** A copy of the whole tree. */
  JsonObject toJson() {
    return json.deepCopy();
  }

  private Set<String> templates() {
    return Json.objects(json, "chart", "templates").stream()
        .map(template -> Json.text(template, "data"))
        .collect(toSet());
  }

  /** Reads each document by itself, so that its origin and its errors name its template. */
  private List<KubeObject> parseManifest() {
    String manifest = manifest();
    List<KubeObject> objects = new ArrayList<>();
    String name = source;
    int start = 0;
    for (Matcher header = TEMPLATE_HEADER.matcher(manifest); header.find(); start = header.end()) {
      objects.addAll(parse(manifest.substring(start, header.start()), name));
      name = origin(header.group(1));
    }
    objects.addAll(parse(manifest.substring(start), name));
    return objects;
  }

  private String origin(String template) {
    return source + ", " + template;
  }

  private static List<KubeObject> parse(String yaml, String name) {
    return Manifests.read(new ByteArrayInputStream(yaml.getBytes(UTF_8)), name);
  }
}
