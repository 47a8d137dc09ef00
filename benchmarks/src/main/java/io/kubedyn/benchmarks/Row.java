package io.kubedyn.benchmarks;

/** The titles of the rows, by which the targets find them. */
final class Row {
  static final String CREATE = "create";
  static final String AGAIN = "apply again";
  static final String ONE_LIST = "read them as one list";
  static final String GET = "start and get one";
  static final String BUNDLE = "first install of the bundle";
  static final String WAIT = "wait: last change to return";
  static final String SWEEP = "list a label across all kinds";
  static final String STREAM_TENTH = "stream x3 in 64 MB";
  static final String STREAM_ALL = "stream x30 in 64 MB";
  static final String APPLY_TENTH = "create x1 in 256 MB";
  static final String APPLY_ALL = "create x10 in 256 MB";
  static final String AGAIN_ALL = "apply x10 again in 256 MB";
  static final String CHART = "chart, first install: ";
  static final String CHART_AGAIN = "chart, unchanged: ";
  static final String WARM = ", warm";

  private Row() {}
}
