package io.kubedyn.core.internal.yaml;

/** A fault in a value, thrown where the line is not known. The reader that catches it adds that. */
final class Refusal extends RuntimeException {
  private final String problem;

  Refusal(String problem) {
    super(problem);
    this.problem = problem;
  }

  DocumentException at(String file, int line) {
    return new DocumentException(file, line, problem);
  }
}
