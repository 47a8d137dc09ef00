package io.kubedyn.core.internal.config;

import com.google.gson.JsonObject;
import io.kubedyn.core.ConfigException;
import java.time.Instant;
import java.util.Objects;
import javax.annotation.Nullable;
import okio.ByteString;

/**
 * What proves who we are, for a time.
 *
 * @param authorization the value of the Authorization header, or empty
 */
record Credential(String authorization, @Nullable ClientCertificate certificate, Instant expiry) {
  static final Credential NONE = new Credential("", null, Instant.MAX);

  /** The header for a token, checked here because OkHttp's own complaint could show it. */
  static String bearer(String token, String what) {
    String stripped = token.strip();
    if (stripped.isEmpty()) {
      throw new ConfigException(what + " is empty");
    }
    if (stripped.chars().anyMatch(c -> c < ' ' || c > '~')) {
      throw new ConfigException(what + " holds a line break or another character no token has");
    }
    return "Bearer " + stripped;
  }

  boolean provesTheSameAs(Credential other) {
    return authorization.equals(other.authorization)
        && Objects.equals(certificate, other.certificate);
  }

  /** The keys of a kubeconfig's user that give this credential. */
  JsonObject toJson() {
    JsonObject user = new JsonObject();
    String[] header = authorization.split(" +", 2);
    if (header.length == 2 && header[0].equalsIgnoreCase("Bearer")) {
      user.addProperty("token", header[1]);
    } else if (header.length == 2 && header[0].equalsIgnoreCase("Basic")) {
      ByteString decoded = ByteString.decodeBase64(header[1]);
      String[] login = decoded == null ? new String[0] : decoded.utf8().split(":", 2);
      if (login.length != 2) {
        throw new ConfigException("The Basic credentials to export are malformed");
      }
      user.addProperty("username", login[0]);
      user.addProperty("password", login[1]);
    } else if (!authorization.isEmpty()) {
      throw new ConfigException(
          "A kubeconfig cannot express an Authorization header that is neither Bearer nor Basic");
    }
    if (certificate != null) {
      user.addProperty("client-certificate-data", Pem.data(certificate.chain()));
      user.addProperty("client-key-data", Pem.data(certificate.key()));
    }
    return user;
  }

  @Override
  public String toString() {
    return "Credential";
  }
}
