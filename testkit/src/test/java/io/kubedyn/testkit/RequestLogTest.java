package io.kubedyn.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestLogTest {
  @TempDir Path folder;

  @Test
  void halfWrittenLinesAreNeverParsed() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("audit.log"), event("/old") + event("/begun").substring(0, 9));
    RequestLog log = new RequestLog(file);

    append(file, event("/begun").substring(9) + event("/grüß") + event("/late").substring(0, 20));
    assertThat(log.entries()).extracting(LoggedRequest::uri).containsExactly("/grüß");

    append(file, event("/late").substring(20));
    assertThat(log.entries()).extracting(LoggedRequest::uri).containsExactly("/grüß", "/late");
  }

  @Test
  void whatWasReadIsNotReadAgain() throws IOException {
    Path file = folder.resolve("audit.log");
    RequestLog log = new RequestLog(file);
    assertThat(log.entries()).isEmpty();
    Files.writeString(file, event("/a"));
    assertThat(log.entries()).hasSize(1);

    Files.writeString(file, event("/x") + event("/b"));

    assertThat(log.entries()).extracting(LoggedRequest::uri).containsExactly("/a", "/b");
  }

  private static void append(Path file, String text) throws IOException {
    Files.writeString(file, text, StandardOpenOption.APPEND);
  }

  private static String event(String uri) {
    return "{\"kind\":\"Event\",\"requestURI\":\"" + uri + "\"}\n";
  }
}
