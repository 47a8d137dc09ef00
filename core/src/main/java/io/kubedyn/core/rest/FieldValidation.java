package io.kubedyn.core.rest;

/** What the server does about a field that the kind does not have, or one given twice. */
public enum FieldValidation {
  /** Refuses the write. */
  STRICT("Strict"),
  /** Drops the field, with a warning. */
  WARN("Warn"),
  /** Drops the field without a warning. */
  IGNORE("Ignore");

  final String parameter;

  FieldValidation(String parameter) {
    this.parameter = parameter;
  }
}
