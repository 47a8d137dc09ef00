package io.kubedyn.release.internal.render;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The plain rules of a {@code .helmignore}: names, paths and stars. It passes over the others, so
 * it may miss what Helm ignores, but never ignores more. Does no I/O.
 */
final class HelmIgnore {
  private record Rule(Pattern path, boolean isForFolders) {}

  private final List<Rule> rules;

  HelmIgnore(String text) {
    // As in Helm, a carriage return alone ends no line.
    this.rules =
        Stream.of(text.split("\n", -1))
            .map(String::strip)
            .filter(line -> line.matches("[\\w.*/-]+"))
            .map(HelmIgnore::rule)
            .toList();
  }

  /** The path is relative to the chart, and has slashes. */
  boolean ignores(String path, boolean isFolder) {
    return rules.stream()
        .anyMatch(rule -> (isFolder || !rule.isForFolders) && rule.path.matcher(path).matches());
  }

  /** One with no slash before its end matches a name at any depth. */
  private static Rule rule(String line) {
    String glob = line.replaceFirst("/$", "");
    return new Rule(
        Pattern.compile(
            (glob.contains("/") ? "" : "(.*/)?")
                + glob.replaceFirst("^/", "").replace(".", "\\.").replace("*", "[^/]*")),
        line.endsWith("/"));
  }
}
