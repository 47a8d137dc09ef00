package io.kubedyn.core.manifest;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.Origin;
import io.kubedyn.core.internal.yaml.DocumentException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import javax.annotation.Nullable;

/**
 * A manifest cannot be read. The message names the file, the line and the cause, and never quotes
 * the content, which may be a Secret.
 */
public final class ManifestException extends InvalidInputException {
  @Nullable private final transient Origin origin;

  ManifestException(Origin origin, String problem) {
    super(origin + ": " + problem);
    this.origin = origin;
  }

  ManifestException(String file, DocumentException fault) {
    this(Origin.of(file, fault.line()), fault.problem());
  }

  ManifestException(String source, String problem, @Nullable Throwable cause) {
    super(source + ": " + problem, cause);
    this.origin = null;
  }

  /** Where the fault is; empty when it is at no line, as with a missing file. */
  public Optional<Origin> origin() {
    return Optional.ofNullable(origin);
  }

  static ManifestException unreadable(String source, IOException cause) {
    String problem;
    if (cause instanceof NoSuchFileException) {
      problem = "no such file or folder";
    } else if (cause instanceof AccessDeniedException) {
      problem = "permission denied";
    } else {
      problem = "cannot be read: " + cause.getMessage();
    }
    return new ManifestException(source, problem, cause);
  }
}
