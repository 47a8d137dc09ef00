package io.kubedyn.core.internal.yaml;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Says what SnakeYAML found wrong in words of our own, since its words quote the file. */
final class SyntaxFaults {
  static final String TEMPLATE =
      "an unrendered {{ }} template; render it first, or quote the value if the braces are meant";

  private static final Pattern UNQUOTED_BRACES = Pattern.compile("[^\"'#]*?\\{\\{");

  /** Text that is no YAML at all, and explains a fault at or after it. */
  private record Stray(Pattern pattern, String problem) {}

  private static final List<Stray> STRAYS =
      List.of(
          new Stray(Pattern.compile("(?m)^<<<<<<< "), "an unresolved merge conflict"),
          new Stray(Pattern.compile("(?m)^```"), "a Markdown code fence; remove it"),
          new Stray(
              Pattern.compile("\\A\\s*+(\\{\\s*+)?/[/*]"), "JSON has no comments; remove them"),
          new Stray(
              Pattern.compile("(?m)^[ -]*+[\\w./-]++:\\xA0"),
              "a no-break space follows a colon; use a plain space"));

  /** A part of SnakeYAML's message, and whether the fault lies where the construct began. */
  private record Known(String clue, boolean atStart, String problem) {}

  private static final List<Known> KNOWN =
      List.of(
          new Known("quoted scalar: found unexpected", true, "a quote is never closed"),
          new Known(
              "double-quoted scalar",
              false,
              "a backslash starts no valid escape; double it, or use single quotes"),
          new Known(
              "could not find expected ':'", true, "a key lacks its colon, or the space after it"),
          new Known(
              "mapping values are not",
              false,
              "a colon is out of place; check the indentation, or quote the value"),
          new Known(
              "sequence entries are not",
              false,
              "a dash is out of place; start the list on a new line, or quote the value"),
          new Known(
              "cannot start any token",
              false,
              "a value starts with a reserved character; quote it"),
          new Known("flow sequence", true, "a [ is never closed, or a comma is missing after it"),
          new Known("flow mapping", true, "a { is never closed, or a comma is missing after it"),
          new Known("block scalar", false, "a | or > block has a bad header or bad indentation"),
          new Known(
              "parsing a block",
              false,
              "the indentation is wrong, or text follows a closed quote or bracket"),
          new Known(
              "<document start>",
              false,
              "text follows the end of a document; check the indentation, or add ---"),
          new Known("alias", false, "a value starts with * but is no alias; quote it"),
          new Known("anchor", false, "a value starts with & but is no anchor; quote it"),
          new Known("tag", false, "a value starts with ! but has no valid tag; quote it"),
          new Known("directive", false, "a % directive is malformed"),
          new Known("node content", false, "a value is missing"));

  private SyntaxFaults() {}

  static DocumentException describe(MarkedYAMLException fault, String text, String name) {
    Mark found = fault.getProblemMark();
    Mark began = fault.getContextMark() == null ? found : fault.getContextMark();
    String words = fault.getContext() + ": " + fault.getProblem();
    Known known =
        KNOWN.stream()
            .filter(k -> words.contains(k.clue()))
            .findFirst()
            .orElse(new Known("", false, "the syntax is wrong"));
    Mark mark = known.atStart() ? began : found;
    int line = mark.getLine() + 1;
    for (Stray stray : STRAYS) {
      Matcher match = stray.pattern().matcher(text);
      if (match.find() && match.start() <= found.getIndex()) {
        return new DocumentException(name, Encodings.lineAt(text, match.end()), stray.problem());
      }
    }
    if (text.startsWith("\t", found.getIndex())) {
      return new DocumentException(
          name, found.getLine() + 1, "a tab indents this line; YAML allows only spaces there");
    }
    if (UNQUOTED_BRACES.matcher(lineAround(text, mark.getIndex())).lookingAt()) {
      return new DocumentException(name, line, TEMPLATE);
    }
    return new DocumentException(name, line, "not valid YAML: " + known.problem());
  }

  private static String lineAround(String text, int index) {
    int start = text.lastIndexOf('\n', index - 1) + 1;
    int end = text.indexOf('\n', start);
    return text.substring(start, end < 0 ? text.length() : end);
  }
}
