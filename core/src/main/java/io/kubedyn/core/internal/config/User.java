package io.kubedyn.core.internal.config;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Who we are to the server: a kubeconfig's user. */
record User(CredentialSource source, Impersonation impersonation) {
  private static final List<String> STORED =
      List.of(
          "token",
          "tokenFile",
          "username",
          "password",
          "client-certificate",
          "client-certificate-data",
          "client-key",
          "client-key-data");
  private static final List<String> OTHER =
      List.of("exec", "auth-provider", "as", "as-uid", "as-groups", "as-user-extra", "extensions");

  static User anonymous(Environment environment) {
    return new User(
        new StoredCredentials(() -> Credential.NONE, environment.clock()), Impersonation.NONE);
  }

  static User read(Section user, Server server, Environment environment) {
    user.warnUnlessKnown(Stream.concat(STORED.stream(), OTHER.stream()).toArray(String[]::new));
    boolean hasCredentials =
        user.has("exec") || user.has("auth-provider") || STORED.stream().anyMatch(user::has);
    if (!server.url().isHttps()) {
      if (user.has("client-certificate") || user.has("client-certificate-data")) {
        throw user.fault("a client certificate needs an https server, not " + server.url());
      }
      if (hasCredentials && !Hosts.isLoopback(server.url().host())) {
        throw user.fault("credentials are not sent in the clear; use https for " + server.url());
      }
    }
    return new User(source(user, server, environment), Impersonation.read(user));
  }

  private static CredentialSource source(Section user, Server server, Environment environment) {
    user.refuseBoth("exec", "auth-provider");
    if (user.has("auth-provider")) {
      STORED.forEach(key -> user.refuseBoth("auth-provider", key));
      return new OidcProvider(user.section("auth-provider"), environment);
    }
    if (user.has("exec")) {
      if (STORED.stream().noneMatch(user::has)) {
        return new ExecPlugin(user.section("exec"), server, environment);
      }
      LoggerFactory.getLogger(User.class)
          .warn("{}: exec is not run, as the user has other credentials", user.place());
    }
    return StoredCredentials.read(user, environment.clock());
  }

  /** The user of a kubeconfig that names no other file but a plugin. */
  JsonObject toJson() {
    JsonObject user = source.toJson();
    impersonation.addTo(user);
    return user;
  }
}
