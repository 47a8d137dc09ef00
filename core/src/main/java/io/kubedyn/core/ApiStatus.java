package io.kubedyn.core;

import java.util.List;

/** The details of a request that the server refused: HTTP code, reason, message and causes. */
public final class ApiStatus {
  private final int code;
  private final String reason;
  private final String message;
  private final List<Cause> causes;

  @Internal
  public ApiStatus(int code, String reason, String message, List<Cause> causes) {
    this.code = code;
    this.reason = reason;
    this.message = message;
    this.causes = List.copyOf(causes);
  }

  /** The HTTP status code. */
  public int code() {
    return code;
  }

  /** Such as {@code AlreadyExists} or {@code Invalid}; empty if the server gave none. */
  public String reason() {
    return reason;
  }

  /** The server's own words, with a Secret's values masked. */
  public String message() {
    return message;
  }

  /** The fields at fault, if the server named any. */
  public List<Cause> causes() {
    return causes;
  }

  @Override
  public String toString() {
    return message + " (" + code + (reason.isEmpty() ? "" : " " + reason) + ")";
  }

  /** One of the things that were wrong. */
  public static final class Cause {
    private final String reason;
    private final String field;
    private final String message;

    @Internal
    public Cause(String reason, String field, String message) {
      this.reason = reason;
      this.field = field;
      this.message = message;
    }

    /** Such as {@code FieldValueInvalid} or {@code FieldManagerConflict}. */
    public String reason() {
      return reason;
    }

    /** The field, as the server writes it; empty if it named none. */
    public String field() {
      return field;
    }

    /** The server's own words, with a Secret's values masked. */
    public String message() {
      return message;
    }

    @Override
    public String toString() {
      return field.isEmpty() ? message : field + ": " + message;
    }
  }
}
