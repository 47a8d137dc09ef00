package io.kubedyn.core.internal.yaml;

import io.kubedyn.core.ConfigException;
import io.kubedyn.core.internal.compat.Libraries;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the documents of a YAML or JSON file, giving each value the meaning that kubectl does. */
public final class Documents {
  private static final int MAX_BYTES = 32 << 20;

  private static final Pattern OPENS_AS_JSON = Pattern.compile("\\s*+\\{\\s*+[\"}]");
  private static final Pattern YAML_MARKER = Pattern.compile("^(---|#)", Pattern.MULTILINE);

  private Documents() {}

  /**
   * The documents that are not empty, from UTF-8, or from UTF-16 with a byte order mark.
   *
   * @param name what messages call the file
   * @throws DocumentException naming the file, the line and the cause
   */
  public static List<Document> read(byte[] content, String name) {
    return parse(decoded(content, name), name);
  }

  /** As {@link #read(byte[], String)}, from a stream that may be endless and is left open. */
  public static List<Document> read(InputStream stream, String name) throws IOException {
    return parse(decoded(stream.readNBytes(MAX_BYTES + 1), name), name);
  }

  /** As {@link #read(byte[], String)}, from text. */
  public static List<Document> read(String content, String name) {
    ConfigException.throwIf(Libraries.faultForManifests());
    requireAllowedSize(content.length(), name);
    return parse(normalized(content), name);
  }

  private static String decoded(byte[] content, String name) {
    ConfigException.throwIf(Libraries.faultForManifests());
    requireAllowedSize(content.length, name);
    return normalized(Encodings.decode(content, name));
  }

  private static List<Document> parse(String text, String name) {
    if (!OPENS_AS_JSON.matcher(text).lookingAt()) {
      return YamlDocuments.read(text, name);
    }
    try {
      return JsonDocuments.read(text, name);
    } catch (DocumentException asJson) {
      try {
        return YamlDocuments.read(text, name);
      } catch (DocumentException asYaml) {
        throw YAML_MARKER.matcher(text).find() ? asYaml : asJson;
      }
    }
  }

  /** Drops carriage returns, and the byte order marks of files that were joined into this one. */
  private static String normalized(String content) {
    String text = content.replace("\r\n", "\n").replace("\n\uFEFF", "\n");
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  private static void requireAllowedSize(int size, String name) {
    if (size > MAX_BYTES) {
      throw new DocumentException(
          name, 1, "the input is larger than the limit of " + (MAX_BYTES >> 20) + " MiB; split it");
    }
  }
}
