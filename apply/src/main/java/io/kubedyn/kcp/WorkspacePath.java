package io.kubedyn.kcp;

import static java.util.Objects.requireNonNull;

import io.kubedyn.core.InvalidInputException;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A valid path, such as {@code root:a:b}, and where it is in a server's address. */
record WorkspacePath(String text) {
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");
  private static final Pattern ADDRESS = Pattern.compile("(.*)/clusters/([^/]+)(/.*)?");

  static final WorkspacePath ROOT = new WorkspacePath("root");

  WorkspacePath {
    for (String name : requireNonNull(text, "path").split(":", -1)) {
      if (!NAME.matcher(name).matches()) {
        throw new InvalidInputException(
            "\""
                + text
                + "\" is not a workspace path such as root:a:b: \""
                + name
                + "\" must be 1 to 63 lower-case letters, digits or inner hyphens");
      }
    }
  }

  /** The workspace that an address is in. */
  static Optional<WorkspacePath> in(URI server) {
    Matcher address = ADDRESS.matcher(server.getPath());
    return address.matches() ? Optional.of(new WorkspacePath(address.group(2))) : Optional.empty();
  }

  /** The URL path of this workspace on a server, whose address may be in another workspace. */
  String on(URI server) {
    Matcher address = ADDRESS.matcher(server.getPath());
    String prefix =
        address.matches() ? address.group(1) : server.getPath().replaceFirst("(/clusters)?/?$", "");
    return prefix + "/clusters/" + text;
  }

  /** With the base in place of a first name {@code root}. */
  WorkspacePath under(WorkspacePath base) {
    return (text + ":").startsWith(ROOT.text + ":")
        ? new WorkspacePath(base.text + text.substring(ROOT.text.length()))
        : this;
  }

  Optional<WorkspacePath> parent() {
    int colon = text.lastIndexOf(':');
    return colon < 0 ? Optional.empty() : Optional.of(new WorkspacePath(text.substring(0, colon)));
  }

  WorkspacePath child(String name) {
    return new WorkspacePath(text + ":" + name);
  }

  String name() {
    return text.substring(text.lastIndexOf(':') + 1);
  }

  @Override
  public String toString() {
    return text;
  }
}
