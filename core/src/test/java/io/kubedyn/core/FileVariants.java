package io.kubedyn.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/** A text as editors, shells and Windows save it. */
public final class FileVariants {
  private FileVariants() {}

  /** Those that do not change what a YAML or JSON file says. */
  public static Map<String, byte[]> of(String text) {
    String crlf = text.replace("\n", "\r\n");
    Map<String, byte[]> variants = new LinkedHashMap<>();
    variants.put("as it is", text.getBytes(UTF_8));
    variants.put("CRLF", crlf.getBytes(UTF_8));
    variants.put("mixed line ends", text.replaceFirst("\n", "\r\n").getBytes(UTF_8));
    variants.put("UTF-8 with a mark", ("\uFEFF" + crlf).getBytes(UTF_8));
    variants.put("UTF-16LE with a mark", ("\uFEFF" + crlf).getBytes(StandardCharsets.UTF_16LE));
    variants.put("UTF-16BE with a mark", ("\uFEFF" + text).getBytes(StandardCharsets.UTF_16BE));
    variants.put("no last line end", text.stripTrailing().getBytes(UTF_8));
    variants.put("blank lines round it", ("\n\n" + text + "\n\n").getBytes(UTF_8));
    variants.put("trailing spaces", text.replace("\n", "  \n").getBytes(UTF_8));
    variants.put("all indented", text.indent(2).getBytes(UTF_8));
    variants.put("wide gaps", text.replace(": ", ":    ").getBytes(UTF_8));
    variants.put("tabs after colons", text.replace(": ", ":\t").getBytes(UTF_8));
    variants.put("a marker and comments", ("--- # コメント\n# примечание\n" + text).getBytes(UTF_8));
    return variants;
  }

  /** Those that kubectl refuses or misreads, each with words that our refusal must hold. */
  public static Map<String, byte[]> faulty(String text) {
    return Map.of(
        "tab", text.replace("\n  ", "\n\t").getBytes(UTF_8),
        "no-break space", text.replace("\n  ", "\n\u00A0\u00A0").getBytes(UTF_8),
        "UTF-8", ("# café\n" + text).getBytes(Charset.forName("windows-1252")));
  }
}
