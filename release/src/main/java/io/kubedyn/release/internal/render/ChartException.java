package io.kubedyn.release.internal.render;

import io.kubedyn.core.InvalidInputException;

/** Helm has refused to render a chart with its values. */
final class ChartException extends InvalidInputException {
  private static final long serialVersionUID = 1L;

  ChartException(String message) {
    super(message);
  }
}
