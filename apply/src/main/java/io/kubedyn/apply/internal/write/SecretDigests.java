package io.kubedyn.apply.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.annotation.Nullable;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Lets a dry run's report tell one value of a Secret from another without giving either away. The
 * key is the caller's, since anything in the cluster that could serve as one is also known to
 * people who may not read Secrets.
 */
final class SecretDigests {
  private SecretDigests() {}

  /** Empty for any other kind. */
  static String of(String key, @Nullable KubeObject desired, @Nullable KubeObject live) {
    KubeObject secret = desired == null ? requireNonNull(live) : desired;
    return secret.gvk().groupKind().equals("Secret")
        ? digest(
            key,
            Json.write(
                Models.toTree(List.of(secret.ref().toString(), content(desired), content(live)))))
        : "";
  }

  private static List<Map<String, String>> content(@Nullable KubeObject secret) {
    return secret == null
        ? List.of()
        : List.of(
            new TreeMap<>(Json.stringMap(secret.get("data").orElse(null))),
            new TreeMap<>(secret.annotations()));
  }

  private static String digest(String key, String content) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key.getBytes(UTF_8), mac.getAlgorithm()));
      return HexFormat.of().formatHex(mac.doFinal(content.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }
}
