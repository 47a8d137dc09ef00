package io.kubedyn.core.connection;

import io.kubedyn.core.KubeException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** The version that an API server reports. */
public final class ServerVersion {
  private static final Pattern NUMBERS = Pattern.compile("v?(\\d{1,9})\\.(\\d{1,9}).*");

  private final String text;
  private final int major;
  private final int minor;

  ServerVersion(String text) {
    // The answer's own "minor" is no number on hosted clusters, where it reads "34+".
    Matcher numbers = NUMBERS.matcher(text);
    if (!numbers.matches()) {
      throw new KubeException(
          "the answer to /version names no version; is this address a Kubernetes API server?");
    }
    this.text = text;
    this.major = Integer.parseInt(numbers.group(1));
    this.minor = Integer.parseInt(numbers.group(2));
  }

  /** The 1 of {@code v1.34.3}. */
  public int major() {
    return major;
  }

  /** The 34 of {@code v1.34.3}. */
  public int minor() {
    return minor;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ServerVersion that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** In full, as in {@code v1.34.3}. */
  @Override
  public String toString() {
    return text;
  }
}
