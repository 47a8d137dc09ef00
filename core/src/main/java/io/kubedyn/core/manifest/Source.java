package io.kubedyn.core.manifest;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that is yet to be opened, and what origins call it. */
record Source(String name, Opener opener) {
  interface Opener {
    InputStream open() throws IOException;
  }

  static Source of(Path file) {
    return new Source(file.toString(), () -> Files.newInputStream(file));
  }
}
