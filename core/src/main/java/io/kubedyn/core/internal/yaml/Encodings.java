package io.kubedyn.core.internal.yaml;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.Charset;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Turns UTF-8, or UTF-16 with a byte order mark, into text, and refuses anything else. */
final class Encodings {
  private static final String REMEDY = "; save the file as UTF-8";

  private Encodings() {}

  static String decode(byte[] content, String name) {
    UnicodeReader reader = new UnicodeReader(new ByteArrayInputStream(content));
    StringWriter decoded = new StringWriter(content.length);
    try {
      reader.transferTo(decoded);
    } catch (IOException e) {
      // The reader does not say where it stopped, but a String marks the place.
      Charset charset = Charset.forName(reader.getEncoding());
      String marked = new String(content, charset);
      int line = lineAt(marked, Math.max(0, marked.indexOf('\uFFFD')));
      throw new DocumentException(name, line, "not valid " + charset + REMEDY);
    }
    String text = decoded.toString();
    int nul = text.indexOf('\0');
    if (nul >= 0) {
      throw new DocumentException(
          name,
          lineAt(text, nul),
          "a NUL character, as in UTF-32 or in UTF-16 without a byte order mark" + REMEDY);
    }
    return text;
  }

  static int lineAt(String text, int index) {
    return 1 + (int) text.chars().limit(index).filter(c -> c == '\n').count();
  }
}
