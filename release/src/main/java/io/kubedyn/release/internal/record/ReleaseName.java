package io.kubedyn.release.internal.record;

import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.Names;

/** Which release is meant. */
public record ReleaseName(String namespace, String name) {
  private static final int LONGEST = 53;

  public ReleaseName {
    Names.checkDnsLabel("the release's namespace", namespace);
    Names.checkDnsSubdomain("the release's name", name);
    if (name.length() > LONGEST) {
      throw new InvalidInputException(
          "the release's name has more than " + LONGEST + " characters, which Helm does not allow");
    }
  }

  /** What the names of its records begin with. */
  public String prefix() {
    return "sh.helm.release.v1." + name;
  }

  public String recordName(int revision) {
    return prefix() + ".v" + revision;
  }

  @Override
  public String toString() {
    return "release " + namespace + "/" + name;
  }
}
