package io.kubedyn.core.internal.yaml;

import io.kubedyn.core.InvalidInputException;

/** A fault at a line of a file. Neither its message nor a cause quotes the file. */
public final class DocumentException extends InvalidInputException {
  private final int line;
  private final String problem;

  DocumentException(String file, int line, String problem) {
    super(file + ":" + line + ": " + problem);
    this.line = line;
    this.problem = problem;
  }

  public int line() {
    return line;
  }

  /** The message without the file and line. */
  public String problem() {
    return problem;
  }
}
