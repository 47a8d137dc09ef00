package io.kubedyn.examples.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.kubedyn.apply.ApplyEvent;
import io.kubedyn.apply.ApplyException;
import io.kubedyn.apply.ApplyReport;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.HexFormat;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The three streams. All output passes through here, to be UTF-8 whatever the locale and free of
 * the control characters that a manifest or a server may hold.
 */
final class Terminal {
  /** Controls, line separators, overrides of the writing direction, and halves of characters. */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\x{2028}-\\x{202E}\\x{2066}-\\x{2069}]");

  private static final String ERASE_LINE = "\r\033[K";
  private static final String WRAP_OFF = "\033[?7l";
  private static final String WRAP_ON = "\033[?7h";

  private final InputStream in;
  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean errIsTerminal;
  private boolean showsProgress;

  Terminal(InputStream in, OutputStream out, OutputStream err, boolean errIsTerminal) {
    this.in = in;
    this.out = new PrintWriter(out, false, UTF_8);
    this.err = new PrintWriter(err, false, UTF_8);
    this.errIsTerminal = errIsTerminal;
  }

  InputStream in() {
    return in;
  }

  /** A line on stdout, with tabs between the columns. JSON keeps its meaning. */
  void result(String... columns) {
    writeLine(out, Stream.of(columns).map(Terminal::escape).collect(joining("\t")));
  }

  /** A report on stdout. Why it failed is left to {@link #error}. */
  void report(ApplyReport report) {
    String failure = report.failure().map(text -> "\nfailed: " + text).orElse("");
    report.toString().replace(failure, "").lines().map(Flags::named).forEach(this::result);
  }

  /**
   * Runs an apply, and prints its report also if it fails. That of a dry run begins with the diff.
   */
  ApplyReport reporting(Supplier<ApplyReport> apply) {
    try {
      ApplyReport report = apply.get();
      report.diff().lines().forEach(this::result);
      report(report);
      return report;
    } catch (ApplyException e) {
      report(e.report());
      throw e;
    }
  }

  /** What delays an apply, and its hooks' logs, stay on stderr. The rest is progress. */
  void show(ApplyEvent event) {
    if (event.type() == ApplyEvent.Type.WAITING || event.type() == ApplyEvent.Type.LOG) {
      note(event.message());
    } else {
      progress(event.toString());
    }
  }

  /** A heading on stdout, and indented lines below it. */
  void section(String heading, Object lines) {
    result("");
    result(heading);
    lines.toString().lines().forEach(line -> result("  " + line));
  }

  /** A line on stderr. */
  void note(String text) {
    writeLine(err, escape(text));
  }

  /** Later lines of the message are indented, so that none passes for a message of its own. */
  void error(String message) {
    writeLine(
        err,
        "error: " + Flags.named(message).lines().map(Terminal::escape).collect(joining("\n  ")));
  }

  /** Shows a line until the next output, and only on a terminal. */
  synchronized void progress(String text) {
    if (errIsTerminal) {
      // A line that wrapped could not be erased.
      err.append(ERASE_LINE + WRAP_OFF + escape(text) + WRAP_ON).flush();
      showsProgress = true;
    }
  }

  /** Whether a write to stdout failed, as on a full disk. */
  boolean lostResults() {
    return out.checkError();
  }

  private synchronized void writeLine(PrintWriter stream, String line) {
    if (showsProgress) {
      err.append(ERASE_LINE).flush();
      showsProgress = false;
    }
    stream.append(line).append('\n').flush();
  }

  private static String escape(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(match -> "\\\\u" + HexFormat.of().toHexDigits(match.group().charAt(0)));
  }
}
