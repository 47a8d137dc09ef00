package io.kubedyn.core.internal.yaml;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;

/** Turns bytes into text, and refuses to guess at any that are not Unicode. */
final class Encodings {
  private Encodings() {}

  static String decode(byte[] content, String name) {
    Charset charset = charsetOf(content);
    CharsetDecoder decoder = charset.newDecoder();
    ByteBuffer bytes = ByteBuffer.wrap(content);
    // Checked through a small buffer, so that the text is in memory only once.
    CharBuffer scratch = CharBuffer.allocate(4096);
    CoderResult result;
    do {
      result = decoder.decode(bytes, scratch.clear(), true);
    } while (result.isOverflow());
    String text = new String(content, 0, bytes.position(), charset);
    if (result.isError()) {
      throw new DocumentException(
          name, lineAt(text, text.length()), "not valid " + charset + "; save the file as UTF-8");
    }
    return text;
  }

  static int lineAt(String text, int index) {
    return 1 + (int) text.chars().limit(index).filter(c -> c == '\n').count();
  }

  /** Goes by the byte order mark, or else by the zero bytes of a first character in ASCII. */
  private static Charset charsetOf(byte[] content) {
    String head = HexFormat.of().formatHex(content, 0, Math.min(4, content.length));
    if (!head.contains("00") && !head.startsWith("f")) {
      return UTF_8;
    }
    if (head.matches("0000feff|000000..")) {
      return Charset.forName("UTF-32BE");
    }
    if (head.matches("fffe0000|..000000")) {
      return Charset.forName("UTF-32LE");
    }
    if (head.matches("(feff|00..).*")) {
      return UTF_16BE;
    }
    return head.matches("(fffe|..00).*") ? UTF_16LE : UTF_8;
  }
}
