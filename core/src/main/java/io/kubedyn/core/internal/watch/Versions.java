package io.kubedyn.core.internal.watch;

/**
 * Compares resource versions. Those of etcd are numbers that rise; other servers' may be any text.
 */
public final class Versions {
  private Versions() {}

  public static boolean isOrdered(String version) {
    return !version.isEmpty() && version.chars().allMatch(c -> c >= '0' && c <= '9');
  }

  /** False where that cannot be told. */
  public static boolean isNewer(String version, String than) {
    return isOrdered(version)
        && isOrdered(than)
        && (version.length() == than.length()
            ? version.compareTo(than) > 0
            : version.length() > than.length());
  }
}
