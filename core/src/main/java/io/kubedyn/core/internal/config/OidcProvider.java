package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.kubedyn.core.internal.json.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.security.cert.X509Certificate;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Credentials;
import okhttp3.FormBody;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/**
 * A kubeconfig's {@code auth-provider} named {@code oidc}. Renewed tokens go back to the file. The
 * official client's authenticator has no time limit, follows redirects and knows no proxy variable.
 */
final class OidcProvider implements CredentialSource {
  private static final String AUTHORITY = "idp-certificate-authority";
  private static final Duration MARGIN = Duration.ofSeconds(10);
  private static final long MAX_ANSWER = 1 << 20;
  private static final Duration LOCK_PATIENCE = Duration.ofSeconds(5);

  private final Section config;
  private final Environment environment;
  private final List<X509Certificate> authorities;
  private final TokenFile file;
  private volatile String idToken;
  private volatile String refreshToken;

  OidcProvider(Section provider, Environment environment) {
    provider.warnUnlessKnown("name", "config");
    String name = provider.required("name");
    if (!name.equals("oidc")) {
      throw provider.fault(
          "\"" + name + "\" is not supported, by kubectl either; use your provider's exec plugin");
    }
    this.config = provider.section("config");
    this.environment = environment;
    this.file = new TokenFile(config);
    this.idToken = config.text("id-token");
    this.refreshToken = config.text("refresh-token");
    if (idToken.isEmpty() && refreshToken.isEmpty()) {
      throw config.fault("there is neither an id-token nor a refresh-token; log in again");
    }
    String pem = config.pem(AUTHORITY);
    this.authorities =
        pem.isEmpty() ? List.of() : Pem.certificates(pem, config.place() + ": " + AUTHORITY);
  }

  @Override
  public Credential fetch(boolean rejected) {
    if ((rejected || isExpired()) && !tookUsableToken()) {
      if (!refreshToken.isEmpty()) {
        refresh();
      } else if (isExpired()) {
        throw config.fault("the id-token has expired and there is no refresh-token; log in again");
      }
    }
    return new Credential(
        Credential.bearer(idToken, config.place() + ": id-token"), null, expiry());
  }

  private boolean isExpired() {
    return idToken.isEmpty() || !environment.clock().instant().isBefore(expiry());
  }

  /** Takes the tokens that another process has written, and says whether they spare a refresh. */
  private boolean tookUsableToken() {
    String before = idToken;
    file.newer()
        .ifPresent(
            tokens -> {
              idToken = tokens.id();
              refreshToken = tokens.refresh();
            });
    return !idToken.equals(before) && !isExpired();
  }

  private Instant expiry() {
    String[] parts = idToken.split("\\.", -1);
    try {
      JsonElement claims =
          Json.parse(Base64.getUrlDecoder().decode(parts.length == 3 ? parts[1] : ""));
      return Instant.ofEpochSecond(Json.integer(claims, "exp").orElse(0)).minus(MARGIN);
    } catch (IllegalArgumentException | JsonParseException | DateTimeException e) {
      throw config.fault("the id-token is not a JSON Web Token");
    }
  }

  private void refresh() {
    String issuer = config.required("idp-issuer-url").replaceFirst("/$", "");
    JsonElement discovery = ask(to(issuer + "/.well-known/openid-configuration", "idp-issuer-url"));
    // The lock covers the exchange too, so that two processes do not spend the same refresh token.
    try (KubeconfigLock lock = file.lock()) {
      var unused = lock.acquire(LOCK_PATIENCE);
      if (!tookUsableToken()) {
        exchange(discovery, lock);
      }
    }
  }

  private void exchange(JsonElement discovery, KubeconfigLock lock) {
    Request.Builder request = to(Json.text(discovery, "token_endpoint"), "its token_endpoint");
    FormBody.Builder form =
        new FormBody.Builder()
            .add("grant_type", "refresh_token")
            .add("refresh_token", refreshToken);
    String client = config.required("client-id");
    List<String> methods = Json.strings(discovery, "token_endpoint_auth_methods_supported");
    if (!config.has("client-secret")) {
      form.add("client_id", client);
    } else if (methods.isEmpty() || methods.contains("client_secret_basic")) {
      String secret = URLEncoder.encode(config.text("client-secret"), UTF_8);
      request.header("Authorization", Credentials.basic(URLEncoder.encode(client, UTF_8), secret));
    } else {
      form.add("client_id", client).add("client_secret", config.text("client-secret"));
    }
    JsonElement tokens = ask(request.post(form.build()));
    if (!Json.text(tokens, "refresh_token").isEmpty()) {
      refreshToken = Json.text(tokens, "refresh_token");
    }
    String renewed = Json.text(tokens, "id_token");
    // Also without an ID token, the old refresh token may be spent.
    file.save(new TokenFile.Tokens(renewed.isEmpty() ? idToken : renewed, refreshToken), lock);
    if (renewed.isEmpty()) {
      throw config.fault("the identity provider gave no id_token; log in with the scope openid");
    }
    idToken = renewed;
  }

  private Request.Builder to(String address, String what) {
    HttpUrl url = HttpUrl.parse(address);
    if (url == null || !(url.isHttps() || Hosts.isLoopback(url.host()))) {
      throw config.fault("the id-token cannot be renewed: " + what + " is not an https address");
    }
    return new Request.Builder().url(url);
  }

  private JsonElement ask(Request.Builder builder) {
    Request request = builder.build();
    HttpUrl url = request.url();
    OkHttpClient.Builder client =
        new Tls(new Server(url, () -> authorities))
            .client()
            .followRedirects(false)
            .callTimeout(environment.renewalLimit());
    ProxyVariables.applyTo(client, url, environment);
    OkHttpClient http = client.build();
    String failure = "the id-token cannot be renewed at " + url.redact() + ": ";
    try (Response response = http.newCall(request).execute()) {
      String body = response.peekBody(MAX_ANSWER).string();
      if (!response.isSuccessful()) {
        // Only the code: the description may repeat the token.
        Matcher code = Pattern.compile("\"error\"\\s*:\\s*\"([a-z_]{1,40})\"").matcher(body);
        throw config.fault(
            failure + "status " + response.code() + (code.find() ? ", " + code.group(1) : ""));
      }
      return Json.parse(body);
    } catch (IOException | JsonParseException e) {
      throw config.fault(failure + e.getMessage());
    } finally {
      http.connectionPool().evictAll();
    }
  }

  @Override
  public JsonObject toJson() {
    JsonObject settings = config.copy();
    settings.addProperty("id-token", idToken);
    settings.addProperty("refresh-token", refreshToken);
    settings.remove(AUTHORITY);
    if (!authorities.isEmpty()) {
      settings.addProperty(AUTHORITY + "-data", Pem.data(authorities));
    }
    JsonObject provider = new JsonObject();
    provider.addProperty("name", "oidc");
    provider.add("config", settings);
    JsonObject user = new JsonObject();
    user.add("auth-provider", provider);
    return user;
  }
}
