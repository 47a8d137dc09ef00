package io.kubedyn.core.internal.yaml;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Feeds SnakeYAML's scanner from text in memory. Its own reader copies its window for each
 * kilobyte, which is quadratic in the length of a scalar.
 *
 * <p>The scanner finds structure with {@code peek} and takes content with {@code prefix}. So where
 * it disagrees with kubectl about a character's role, {@code peek} shows it a stand-in, and the
 * content stays as it was.
 */
final class TextCursor extends StreamReader {
  /** Marks carry no text, so that no message can quote any. */
  private static final int[] NO_SNIPPET = {};

  private final String text;
  private final Budget budget;
  private int index;
  private int column;

  /** Lines as an editor counts them. */
  private int line;

  /** Lines as YAML counts them, where NEL, LS and PS end one too. */
  private int yamlLine;

  /** Where the blanks that open the current line end. */
  private int indentationEnd;

  private int flowDepth;

  /** The quote that is open, or zero. */
  private char quote;

  /** Whether the last character was the backslash of an escape. */
  private boolean escaping;

  TextCursor(String text, Budget budget) {
    super("");
    this.text = text;
    this.budget = budget;
    startLine();
  }

  @Override
  public int peek() {
    return peek(0);
  }

  @Override
  public int peek(int ahead) {
    int at = index + ahead;
    budget.reach(at);
    char c = charAt(at);
    if (c == '\t') {
      return escaping ? 't' : separates(at) ? ' ' : c;
    }
    if (c == '\\' && isNeedlessEscape(at)) {
      return '_';
    }
    return c == ':' && flowDepth > 0 && endsPlainScalar(at) ? '_' : c;
  }

  /** Whether a tab is mere space: it does not indent content in a block. */
  private boolean separates(int tab) {
    return flowDepth > 0 || tab >= indentationEnd || charAt(indentationEnd) == '\n';
  }

  /** SnakeYAML knows neither JSON's escaped slash nor the escaped apostrophe that kubectl takes. */
  private boolean isNeedlessEscape(int backslash) {
    return quote == '"' && !escaping && "/'".indexOf(charAt(backslash + 1)) >= 0;
  }

  /** Whether a colon is content, as the last one in {@code [fd00::]} is. */
  private boolean endsPlainScalar(int colon) {
    return ",]}".indexOf(charAt(colon + 1)) >= 0 && " \t\n\"',[]{}".indexOf(charAt(colon - 1)) < 0;
  }

  @Override
  public String prefix(int length) {
    int end = index + length;
    return end <= text.length()
        ? text.substring(index, end)
        : text.substring(Math.min(index, text.length()));
  }

  @Override
  public String prefixForward(int length) {
    String prefix = prefix(length);
    index += length;
    column += length;
    // In double quotes, the scanner stops at every backslash but a needless one.
    return quote == '"' ? prefix.replace("\\", "") : prefix;
  }

  @Override
  public void forward() {
    forward(1);
  }

  /** The scanner steps this way over structure, and over the quotes and escapes inside quotes. */
  @Override
  public void forward(int length) {
    for (int i = 0; i < length && charAt(index) != 0; i++) {

      char c = charAt(index++);
      column++;
      followQuoting(c);
      switch (c) {
        case '[', '{' -> flowDepth++;
        case ']', '}' -> flowDepth--;
        case '\n', '\r' -> {
          if (c == '\n' || charAt(index) != '\n') {
            line++;
            startLine();
          }
        }
        case '\u0085', '\u2028', '\u2029' -> startLine();
        default -> {}
      }
    }
  }

  private void followQuoting(char c) {
    if (escaping) {
      escaping = false;
    } else if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else {
      escaping = quote == '"' && c == '\\';
    }
  }

  private void startLine() {
    yamlLine++;
    column = 0;
    indentationEnd = index;
    while (charAt(indentationEnd) == ' ' || charAt(indentationEnd) == '\t') {
      indentationEnd++;
    }
  }

  /** kubectl ends the last line itself, which shows in a block scalar there. */
  private char charAt(int at) {
    if (at >= 0 && at < text.length()) {
      return text.charAt(at);
    }
    return at == text.length() && !text.endsWith("\n") ? '\n' : 0;
  }

  @Override
  public Mark getMark() {
    return new Mark("", index, line, column, NO_SNIPPET, 0);
  }

  @Override
  public int getColumn() {
    return column;
  }

  @Override
  public int getIndex() {
    return index;
  }

  @Override
  public int getLine() {
    return yamlLine;
  }
}
