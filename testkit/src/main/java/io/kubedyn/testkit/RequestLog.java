package io.kubedyn.testkit;

import com.google.gson.JsonParser;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import okio.BufferedSource;
import okio.Okio;

/**
 * The requests that test users have sent since {@link ControlPlane#requests()} was called. Those of
 * the servers and of {@link ControlPlane}'s own methods, {@code kubectl} among them, are left out.
 */
public final class RequestLog {
  private static final byte NEWLINE = '\n';
  private static final String EVENT_START = "{\"kind\":\"Event\"";

  private final Path file;
  private final List<LoggedRequest> entries = new ArrayList<>();
  private long offset;

  RequestLog(Path file) {
    this.file = file;
    this.offset = file.toFile().length();
  }

  /**
   * Reads the new lines of the server's audit log; sends no request. A request is in the log by the
   * time its client has the response, or its watch has started.
   *
   * @return all requests so far, in order of arrival
   * @throws ControlPlaneException if the log cannot be read
   * @throws IllegalStateException if the control plane is closed
   */
  public synchronized List<LoggedRequest> entries() {
    if (file.toFile().length() > offset) {
      try {
        readNewLines();
      } catch (IOException e) {
        throw new ControlPlaneException("Cannot read the request log", e);
      }
    } else if (!Files.isDirectory(file.resolveSibling("."))) {
      throw new IllegalStateException("The control plane is closed, and its request log is gone");
    }
    return List.copyOf(entries);
  }

  private void readNewLines() throws IOException {
    try (InputStream in = new FileInputStream(file.toFile());
        BufferedSource source = Okio.buffer(Okio.source(in))) {
      in.skipNBytes(offset);
      // A line without its end is still being written, and is left for the next call.
      for (long end = source.indexOf(NEWLINE); end >= 0; end = source.indexOf(NEWLINE)) {
        String line = source.readUtf8(end + 1);
        offset += end + 1;
        // The log may have begun in the middle of a line.
        if (line.startsWith(EVENT_START)) {
          entries.add(new LoggedRequest(JsonParser.parseString(line).getAsJsonObject()));
        }
      }
    }
  }
}
