package io.kubedyn.discovery;

import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.Internal;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.text.Printable;
import javax.annotation.Nullable;

/** A version of an API group that could not be read, so that its kinds are unknown. */
public final class DiscoveryGap {
  private final String group;
  private final String version;
  private final String reason;
  @Nullable private final ApiStatus status;

  DiscoveryGap(String group, String version, String reason, @Nullable ApiStatus status) {
    this.group = group;
    this.version = version;
    this.reason = reason;
    this.status = status;
  }

  /**
   * The API group; empty for the core group.
   *
   * @hidden
   */
  @Internal
  public String group() {
    return group;
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public String version() {
    return version;
  }

  /** As manifests write it: {@code v1} or {@code metrics.k8s.io/v1beta1}. */
  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  /** Whether the user may not read it. Otherwise it is unavailable, and may work later. */
  public boolean isForbidden() {
    return status != null && status.code() == 403;
  }

  /** What went wrong, for people. */
  public String reason() {
    return reason;
  }

  /** The exception for a question that this gap leaves open. */
  KubeException toException(String message) {
    if (status == null) {
      return new UnavailableException(message, null);
    }
    return isForbidden()
        ? new ForbiddenException(message, status)
        : new UnavailableException(status, message);
  }

  @Override
  public String toString() {
    return Printable.of(
        apiVersion() + (isForbidden() ? " is forbidden: " : " is unavailable: ") + reason);
  }
}
