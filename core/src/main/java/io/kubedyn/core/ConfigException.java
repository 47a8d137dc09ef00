package io.kubedyn.core;

import java.util.Optional;
import javax.annotation.Nullable;

/**
 * There is no usable configuration or credential for the cluster, or a required library is missing
 * or too old. The message says what to fix.
 */
public final class ConfigException extends KubeException {
  /**
   * Throws one for a library that is too old.
   *
   * @hidden
   */
  @Internal
  public static void throwIf(Optional<String> fault) {
    if (fault.isPresent()) {
      throw new ConfigException(fault.get());
    }
  }

  @Internal
  public ConfigException(String message) {
    super(message);
  }

  @Internal
  public ConfigException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
