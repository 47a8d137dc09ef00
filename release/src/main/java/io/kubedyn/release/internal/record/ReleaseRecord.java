package io.kubedyn.release.internal.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.internal.store.Gzip;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * One revision as Helm stores it, in version 1 of its format. Fields that are not known here are
 * kept. It holds secrets.
 */
public final class ReleaseRecord {
  public static final String DEPLOYED = "deployed";
  public static final String SUPERSEDED = "superseded";
  public static final String FAILED = "failed";
  public static final String UNINSTALLING = "uninstalling";
  public static final String UNINSTALLED = "uninstalled";

  private static final String UNDONE_ON_FAILURE = "kubedyn.io/undone-on-failure";
  private static final Pattern UNFINISHED =
      Pattern.compile(
          "(Install|Release|Upgrade|Rollback|Uninstall)( \"[^\"]*\"| to \\d+)? failed|Initial install underway|Preparing upgrade");

  private static final int LARGEST_UNPACKED = 32 << 20;

  /** A Secret holds 1 MiB. The rest is for the description of a failure. */
  private static final int LARGEST_PACKED = (1 << 20) - (2 << 10);

  private static final int LONGEST_DESCRIPTION = 300;

  private final KubeObject secret;
  private final JsonObject json;

  private ReleaseRecord(KubeObject secret, JsonObject json) {
    this.secret = secret;
    this.json = json;
  }

  /** Throws {@link InvalidInputException} if the record is corrupt. */
  public static ReleaseRecord read(KubeObject secret) {
    String fault;
    try {
      Base64.Decoder base64 = Base64.getDecoder();
      if (Json.parse(
                  Gzip.unpack(
                      base64.decode(base64.decode(secret.string("data.release").orElse(""))),
                      LARGEST_UNPACKED))
              instanceof JsonObject json
          && secret.name().endsWith(".v" + Json.integer(json, "version").orElse(-1))
          && !Json.text(json, "info", "status").isEmpty()) {
        return new ReleaseRecord(secret, json);
      }
      fault = "it lacks its revision or its status";
    } catch (IOException | JsonParseException e) {
      fault = Objects.requireNonNullElse(e.getMessage(), "it is cut short");
    } catch (IllegalArgumentException e) {
      fault = "it is not base64";
    }
    throw new InvalidInputException(
        "the release record "
            + secret.ref()
            + " is corrupt: "
            + fault
            + "; restore it from a backup, or delete it");
  }

  /**
   * The record of a revision that is about to be deployed.
   *
   * @throws InvalidInputException if it would not fit in a Secret
   */
  static ReleaseRecord pending(
      ReleaseName release,
      Optional<ReleaseRecord> previous,
      Content content,
      String status,
      String description) {
    int revision = previous.map(ReleaseRecord::revision).orElse(0) + 1;
    Instant now = Instant.now();
    JsonObject json = content.toJson();
    json.addProperty("name", release.name());
    json.addProperty("namespace", release.namespace());
    json.addProperty("version", revision);
    json.addProperty("apply_method", "ssa");
    json.add(
        "info",
        Models.toTree(
            Map.of(
                "first_deployed",
                    previous
                        .map(record -> record.text("info", "first_deployed"))
                        .filter(time -> !time.isEmpty())
                        .orElse(now.toString()),
                "last_deployed", now.toString(),
                "notes", Json.text(json, "info", "notes"))));
    // Like Helm, it keeps the labels that the user gave the release.
    Map<String, String> labels =
        new TreeMap<>(previous.map(record -> record.secret.labels()).orElse(Map.of()));
    labels.putAll(
        Map.of(
            "owner",
            "helm",
            "name",
            release.name(),
            "version",
            "" + revision,
            "createdAt",
            "" + now.getEpochSecond()));
    ReleaseRecord record =
        new ReleaseRecord(
                KubeObject.of("v1", "Secret", release.recordName(revision))
                    .withNamespace(release.namespace())
                    .with("type", "helm.sh/release.v1")
                    .with("metadata.labels", labels),
                json)
            .with(status, description);
    int size = record.secret.string("data.release").orElseThrow().length() / 4 * 3;
    if (size > LARGEST_PACKED || Json.write(json).getBytes(UTF_8).length > LARGEST_UNPACKED) {
      throw new InvalidInputException(
          "the record of "
              + release
              + " would take "
              + (size >> 10)
              + " KiB, and may take 1 MiB, or 32 MiB unpacked; split the release, or leave large files out of the chart with .helmignore");
    }
    return record;
  }

  public ReleaseRecord with(String status, String description) {
    JsonObject changed = json.deepCopy();
    changed.getAsJsonObject("info").addProperty("status", status);
    changed
        .getAsJsonObject("info")
        .addProperty(
            "description",
            description.substring(0, Math.min(description.length(), LONGEST_DESCRIPTION)));
    Base64.Encoder base64 = Base64.getEncoder();
    return new ReleaseRecord(
        secret
            .withLabel("status", status)
            .withLabel("modifiedAt", "" + Instant.now().getEpochSecond())
            .with(
                "data.release",
                base64.encodeToString(base64.encode(Gzip.pack(Json.write(changed))))),
        changed);
  }

  /** Failed, with a description whose first word says what was under way. */
  public ReleaseRecord failed(String cause) {
    if (!isPending()) {
      return this;
    }
    String what =
        switch (status()) {
          case "pending-install" -> "Install";
          case "pending-rollback" -> description();
          case UNINSTALLING -> "Uninstall";
          default -> "Upgrade";
        };
    // A line that ends in a colon needs the next. Later ones may quote a pod's log.
    List<String> lines = cause.lines().map(String::strip).limit(2).toList();
    boolean goesOn = lines.size() > 1 && lines.get(0).endsWith(":");
    return with(
        FAILED,
        what
            + " failed: "
            + (goesOn ? String.join(" ", lines) : lines.stream().findFirst().orElse("")));
  }

  public KubeObject secret() {
    return secret;
  }

  public int revision() {
    return (int) Json.integer(json, "version").orElseThrow();
  }

  public String status() {
    return text("info", "status");
  }

  public String description() {
    return text("info", "description");
  }

  public String text(String... keys) {
    return Json.text(json, keys);
  }

  public Content content() {
    return new Content(json, "revision " + revision() + " of " + text("name"));
  }

  /** Whether a run is at work on it, or died at that. */
  public boolean isPending() {
    return status().startsWith("pending-") || status().equals(UNINSTALLING);
  }

  /**
   * Whether it was once deployed in full. Helm also calls a failed revision superseded, when
   * another follows it.
   */
  public boolean isGood() {
    return status().equals(DEPLOYED)
        || (status().equals(SUPERSEDED) && !UNFINISHED.matcher(description()).lookingAt());
  }

  /** For an install that deletes what it has made if it fails. */
  public ReleaseRecord undoneOnFailure() {
    return new ReleaseRecord(secret.withAnnotation(UNDONE_ON_FAILURE, "true"), json);
  }

  public boolean isUndoneOnFailure() {
    return secret.annotations().containsKey(UNDONE_ON_FAILURE);
  }

  /** Whether an uninstall has begun on it, and has not finished. */
  public boolean isHalfUninstalled() {
    return status().equals(UNINSTALLING)
        || (status().equals(FAILED) && description().startsWith("Uninstall"));
  }

  @Override
  public String toString() {
    return secret.name() + " " + status();
  }
}
