package io.kubedyn.release;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.core.Handle;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.json.Models;
import io.kubedyn.release.internal.render.ChartSource;
import io.kubedyn.release.internal.render.ChartValues;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * A Helm chart with its values. Each method returns a new {@code Chart}, and reads nothing.
 *
 * <pre>{@code
 * Chart.at(Path.of("chart")).values(Path.of("prod.yaml")).set("image.tag", "2")
 * }</pre>
 *
 * <p>As in Helm, files are merged in their order, what is set goes over them, and a chart that is
 * given no values at all takes those of the release.
 */
public final class Chart implements Handle {
  final ChartSource source;

  private Chart(ChartSource source) {
    this.source = source;
  }

  /** The chart in a folder or an archive. */
  public static Chart at(Path path) {
    return new Chart(new ChartSource(path.toAbsolutePath().toString(), "", List.of(), List.of()));
  }

  /**
   * A chart in any form that Helm takes, such as {@code repo/name}, an {@code oci://} reference or
   * a URL.
   *
   * @throws InvalidInputException if it is empty, or is a URL with a password, which would show in
   *     the process list
   */
  public static Chart of(String reference) {
    if (reference.isBlank() || reference.matches("[a-z]+://[^/]*@.*")) {
      throw new InvalidInputException(
          reference.isBlank()
              ? "the chart's reference is empty"
              : "the chart's URL holds credentials; use helm repo add or helm registry login instead");
    }
    return new Chart(new ChartSource(reference, "", List.of(), List.of()));
  }

  /**
   * Chooses a version, or a range of versions, of a chart in a repository; the newest by default.
   */
  @CheckReturnValue
  public Chart version(String version) {
    return new Chart(
        new ChartSource(source.reference(), version, source.files(), source.assignments()));
  }

  /** Adds a YAML file of values. */
  @CheckReturnValue
  public Chart values(Path file) {
    return new Chart(
        new ChartSource(
            source.reference(),
            source.version(),
            Settings.plus(source.files(), file),
            source.assignments()));
  }

  /**
   * Sets one value, with its type as given. As with {@code helm --set}, the chart gets a whole
   * number as an {@code int64}.
   *
   * @param key as in {@code image.tag} or {@code hosts[0].name}; a backslash escapes a dot
   * @param value a string, number, boolean, map or collection, or null to remove the chart's
   *     default
   */
  @CheckReturnValue
  public Chart set(String key, @Nullable Object value) {
    return with(List.of(ChartValues.assignment(key, Models.toTree(value))));
  }

  /** Sets values in the syntax of Helm's {@code --set}, as in {@code replicas=2,hosts={a,b}}. */
  @CheckReturnValue
  public Chart set(String assignments) {
    return with(ChartValues.parse(assignments));
  }

  private Chart with(List<ChartValues.Assignment> more) {
    return new Chart(
        new ChartSource(
            source.reference(),
            source.version(),
            source.files(),
            Stream.concat(source.assignments().stream(), more.stream()).toList()));
  }

  /** The reference, without the values. */
  @Override
  public String toString() {
    return "chart " + source.reference();
  }
}
