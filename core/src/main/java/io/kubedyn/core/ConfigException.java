package io.kubedyn.core;

import javax.annotation.Nullable;

/** There is no usable configuration or credential for the cluster. Mend the kubeconfig. */
public final class ConfigException extends KubeException {
  @Internal
  public ConfigException(String message) {
    super(message);
  }

  @Internal
  public ConfigException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
