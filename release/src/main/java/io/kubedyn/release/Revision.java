package io.kubedyn.release;

import static java.util.stream.Collectors.joining;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.release.internal.record.ReleaseRecord;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** One revision of a release. It holds neither manifests nor values. */
public final class Revision {
  private final String namespace;
  private final String name;
  private final int number;
  private final String status;
  private final String description;
  private final String chart;
  private final String appVersion;
  private final String notes;
  private final Instant updated;

  Revision(ReleaseRecord record) {
    this(record.secret(), record.status(), record.description(), record::text);
  }

  private Revision(
      KubeObject secret, String status, String description, Function<String[], String> field) {
    Function<String, String> text = path -> field.apply(path.split("\\.", -1));
    this.namespace = secret.namespace().orElse("");
    this.name = secret.labels().getOrDefault("name", "");
    this.number = numberOf(secret);
    this.status = status;
    this.description = description;
    this.chart =
        Stream.of("chart.metadata.name", "chart.metadata.version")
            .map(text)
            .filter(part -> !part.isEmpty())
            .collect(joining("-"));
    this.appVersion = text.apply("chart.metadata.appVersion");
    this.notes = text.apply("info.notes");
    this.updated = Instant.parse(secret.string("metadata.creationTimestamp").orElseThrow());
  }

  /** A corrupt record must not hide the other releases from a list. */
  static Revision of(KubeObject secret) {
    try {
      return new Revision(ReleaseRecord.read(secret));
    } catch (InvalidInputException e) {
      return new Revision(secret, "unknown", String.valueOf(e.getMessage()), keys -> "");
    }
  }

  /** Zero for a Secret that is no record. */
  static int numberOf(KubeObject secret) {
    return secret.name().matches("sh\\.helm\\.release\\.v1\\..*\\.v\\d{1,9}")
        ? Integer.parseInt(secret.name().replaceAll(".*\\.v", ""))
        : 0;
  }

  /** The release's namespace. */
  public String namespace() {
    return namespace;
  }

  /** The release's name. */
  public String name() {
    return name;
  }

  /** Counted from 1. */
  public int number() {
    return number;
  }

  /**
   * Helm's word for it: {@code deployed}, {@code superseded}, {@code failed}, {@code
   * pending-install}, {@code pending-upgrade}, {@code pending-rollback}, {@code uninstalling} or
   * {@code uninstalled}.
   */
  public String status() {
    return status;
  }

  /** What happened, as in {@code Rollback to 2}. */
  public String description() {
    return description;
  }

  /**
   * The chart's name and version, as in {@code shop-1.2.0}. Plain manifests have the release's
   * name, and the version 0.0.0.
   */
  public String chart() {
    return chart;
  }

  /** The chart's {@code appVersion}; empty if it has none. */
  public String appVersion() {
    return appVersion;
  }

  /** When the revision was begun. */
  public Instant updated() {
    return updated;
  }

  /**
   * The chart's rendered notes. They can hold secrets, so they are in neither {@link #toString} nor
   * {@link #toJson}.
   */
  public String notes() {
    return notes;
  }

  /** As one line of JSON, with the keys of {@code helm list} and {@code helm history}. */
  public String toJson() {
    return Json.write(
        Models.toTree(
            new TreeMap<>(
                Map.of(
                    "name",
                    name,
                    "namespace",
                    namespace,
                    "revision",
                    number,
                    "status",
                    status,
                    "description",
                    description,
                    "chart",
                    chart,
                    "app_version",
                    appVersion,
                    "updated",
                    updated.toString()))));
  }

  @Override
  public String toString() {
    return Printable.line(
        "release "
            + namespace
            + "/"
            + name
            + " revision "
            + number
            + " "
            + status
            + ": "
            + description);
  }
}
