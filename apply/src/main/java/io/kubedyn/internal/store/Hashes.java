package io.kubedyn.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;

/** The hashes from which stored names are made. */
public final class Hashes {
  private Hashes() {}

  /** SHA-256, in the Base64 of URLs. */
  public static String base64(String text) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(sha256(text));
  }

  /** The first 80 bits of SHA-256, in a form that any object's name can hold. */
  public static String hex(String text) {
    return HexFormat.of().formatHex(sha256(text), 0, 10);
  }

  private static byte[] sha256(String text) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
