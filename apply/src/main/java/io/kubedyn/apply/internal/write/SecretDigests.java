package io.kubedyn.apply.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.json.Models;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import javax.annotation.Nullable;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Lets a dry run's report tell one value of a Secret from another without giving either away. The
 * key of the digest is a UID from the cluster, which no report holds.
 */
final class SecretDigests {
  private final Cluster cluster;
  private final Map<String, Optional<String>> keysByNamespace = new ConcurrentHashMap<>();

  SecretDigests(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Empty for any other kind, and if no key can be read. */
  String of(@Nullable KubeObject desired, @Nullable KubeObject live) {
    KubeObject secret = desired == null ? requireNonNull(live) : desired;
    if (!secret.gvk().groupKind().equals("Secret")) {
      return "";
    }
    String content =
        Json.write(Models.toTree(List.of(secret.name(), content(desired), content(live))));
    return Optional.ofNullable(live)
        .flatMap(KubeObject::uid)
        .or(
            () ->
                keysByNamespace.computeIfAbsent(secret.namespace().orElse("default"), this::keyFor))
        .map(key -> digest(key, content))
        .orElse("");
  }

  private static List<Map<String, String>> content(@Nullable KubeObject secret) {
    return secret == null
        ? List.of()
        : List.of(
            new TreeMap<>(Json.stringMap(secret.get("data").orElse(null))),
            new TreeMap<>(secret.annotations()));
  }

  /** A Secret that is still to be created has no UID, and its namespace may have none either. */
  private Optional<String> keyFor(String namespace) {
    return uid("Namespace", "", "default")
        .or(() -> uid("Namespace", "", namespace))
        .or(() -> uid("ServiceAccount", namespace, "default"));
  }

  private Optional<String> uid(String kind, String namespace, String name) {
    try {
      return cluster
          .client(ObjectRef.of(GroupVersionKind.of("v1", kind), namespace, name))
          .metadataOnly()
          .get(name)
          .flatMap(KubeObject::uid);
    } catch (StatusException | KindNotServedException | UnavailableException e) {
      return Optional.empty();
    }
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
