package io.kubedyn.release.internal.render;

import java.nio.file.Path;
import java.util.List;

/**
 * A chart and its values.
 *
 * @param reference a path, or anything else that Helm takes
 * @param version empty for the newest
 */
public record ChartSource(
    String reference, String version, List<Path> files, List<ChartValues.Assignment> assignments) {}
