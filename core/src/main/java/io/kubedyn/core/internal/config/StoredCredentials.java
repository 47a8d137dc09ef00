package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import io.kubedyn.core.ConfigException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import javax.annotation.Nullable;
import okhttp3.Credentials;
import org.slf4j.LoggerFactory;

/** Tokens, passwords and certificates that lie in a kubeconfig, or in files that may rotate. */
final class StoredCredentials implements CredentialSource {
  private static final Duration REREAD = Duration.ofMinutes(1);

  private final Supplier<Credential> reader;
  private final InstantSource clock;
  private volatile Credential last;

  /** Reads at once, so that a fault shows when the configuration is loaded. */
  StoredCredentials(Supplier<Credential> reader, InstantSource clock) {
    this.reader = reader;
    this.clock = clock;
    this.last = reader.get();
  }

  static StoredCredentials read(Section user, InstantSource clock) {
    for (String token : List.of("token", "tokenFile")) {
      user.refuseBoth(token, "username");
      user.refuseBoth(token, "password");
    }
    AtomicReference<String> lastInFile = new AtomicReference<>("");
    return new StoredCredentials(
        () -> new Credential(authorization(user, lastInFile), certificate(user), Instant.MAX),
        clock);
  }

  static String tokenIn(Path file, String what) {
    return Credential.bearer(ConfigFiles.readText(file, what), what + " " + file);
  }

  private static String authorization(Section user, AtomicReference<String> lastInFile) {
    if (user.has("tokenFile")) {
      try {
        lastInFile.set(tokenIn(user.path("tokenFile"), user.place() + ": tokenFile"));
      } catch (ConfigException e) {
        if (!user.has("token")) {
          throw e;
        }
        LoggerFactory.getLogger(StoredCredentials.class)
            .warn("Using the last known token. {}", e.getMessage());
      }
    }
    // As in kubectl, a file that is being rotated does not bring the older inline token back.
    String filed = requireNonNull(lastInFile.get());
    if (!filed.isEmpty()) {
      return filed;
    }
    if (user.has("token")) {
      return Credential.bearer(user.text("token"), user.place() + ": token");
    }
    if (user.has("username") || user.has("password")) {
      return Credentials.basic(user.required("username"), user.text("password"), UTF_8);
    }
    return "";
  }

  @Nullable
  private static ClientCertificate certificate(Section user) {
    return ClientCertificate.parse(
        user.pem("client-certificate"), user.pem("client-key"), user.place());
  }

  @Override
  public Credential initial() {
    return new Credential(last.authorization(), last.certificate(), clock.instant().plus(REREAD));
  }

  @Override
  public Credential fetch(boolean rejected) {
    try {
      last = reader.get();
    } catch (ConfigException e) {
      if (rejected) {
        throw e;
      }
      // The files may be in the middle of a rotation, and the server still accepts what we have.
      LoggerFactory.getLogger(StoredCredentials.class)
          .warn("Keeping the last credentials. {}", e.getMessage());
    }
    return initial();
  }

  @Override
  public JsonObject toJson() {
    return reader.get().toJson();
  }
}
