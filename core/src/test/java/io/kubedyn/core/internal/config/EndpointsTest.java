package io.kubedyn.core.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.annotation.Nullable;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndpointsTest extends Fixture {
  private Endpoint fromEnvironment(@Nullable String context) {
    return Endpoints.fromEnvironment(context, environment());
  }

  private void runInPod() {
    variables.put("KUBERNETES_SERVICE_HOST", "127.0.0.1");
    variables.put("KUBERNETES_SERVICE_PORT", "" + server.getPort());
    write("account/token", "pod\n");
    write("account/ca.crt", CA.certificatePem());
    write("account/namespace", "shop");
  }

  private void haveHomeConfig() {
    write("home/.kube/ca.crt", CA.certificatePem());
    write("home/.kube/config", kubeconfig(cluster(), "token: home"));
  }

  @Test
  void noConfigurationIsAnErrorThatSaysWhereItLooked() {
    assertRefused(() -> fromEnvironment(null))
        .hasMessageContainingAll(
            "KUBECONFIG", dir + "/home/.kube/config", "KUBERNETES_SERVICE_HOST");
    assertRefused(() -> Endpoints.inCluster(environment())).hasMessageContaining("not a pod");
  }

  @Test
  void prefersKubeconfigThenHomeThenThePod() throws IOException {
    runInPod();
    assertThat(whoIs(fromEnvironment(null))).isEqualTo("Bearer pod");
    haveHomeConfig();
    assertThat(whoIs(fromEnvironment(null))).isEqualTo("Bearer home");
    variables.put("KUBECONFIG", write("listed", kubeconfig(cluster(), "token: listed")).toString());
    assertThat(whoIs(fromEnvironment(null))).isEqualTo("Bearer listed");
  }

  @Test
  void aMistypedKubeconfigNeverFallsThrough() {
    haveHomeConfig();
    variables.put("KUBECONFIG", dir + "/typo");
    assertRefused(() -> fromEnvironment(null)).hasMessageContaining("no file that exists: " + dir);
  }

  @Test
  void aMistypedContextNeverFallsThrough() {
    runInPod();
    assertRefused(() -> fromEnvironment("mian")).hasMessageContaining("\"mian\"");
    haveHomeConfig();
    assertRefused(() -> fromEnvironment("mian"))
        .hasMessageContaining("no context \"mian\"; the contexts are main");
  }

  @Test
  void mergesAListWithTheFirstDefinitionWinningAndPathsRelativeToEachFile() throws IOException {
    write("a/token", "first");
    Path first =
        write(
            "a/config",
            """
            current-context: mine
            contexts: [{name: mine, context: {cluster: c, user: u, namespace: shop}}]
            users: [{name: u, user: {tokenFile: token}}]
            """);
    Path second = write("config", kubeconfig(cluster(), "token: second, as: other"));
    variables.put(
        "KUBECONFIG", dir + "/absent::" + write("empty", "") + ":" + first + ":" + second);

    assertThat(whoIs(fromEnvironment(null))).isEqualTo("Bearer first");
    assertThat(fromEnvironment(null).namespace()).isEqualTo("shop");
    assertThat(fromEnvironment("main").namespace()).isEqualTo("default");
  }

  @Test
  void aPodFollowsItsRotatingToken() throws IOException {
    runInPod();
    Endpoint pod = Endpoints.inCluster(environment());
    write("account/token", "rotated");
    now = now.plusSeconds(61);
    assertThat(whoIs(pod)).isEqualTo("Bearer rotated");
    assertThat(pod.namespace()).isEqualTo("shop");
  }

  @Test
  void aPodMayHaveAnIpv6Server() {
    runInPod();
    variables.put("KUBERNETES_SERVICE_HOST", "::1");
    assertThat(Endpoints.inCluster(environment()).server().host()).isEqualTo("::1");
  }

  @Test
  void aPodWithoutItsTokenIsRefused() throws IOException {
    runInPod();
    Files.delete(dir.resolve("account/token"));
    assertRefused(() -> fromEnvironment(null)).hasMessageContainingAll("token", "does not exist");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tokenFile: absent                                 | absent cannot be read: it does not exist
          token: "s3cr3t\\nmore"                            | line break
          token: "s3cr3t                                    | config:
          token: 12345                                      | token must be a string
          token: s3cr3t, username: me                       | both token and username
          password: s3cr3t                                  | username is missing
          client-key-data: s3cr3t!                          | client-key-data is not base64
          client-key: "-----BEGIN KEY----- s3cr3t"          | must be a path
          client-certificate: ca.crt                        | only one is given
          client-certificate: ca.crt, client-key: ca.crt    | no private key
          as-groups: [admins]                               | need a user in "as"
          as: me, as-groups: admins                         | as-groups must be a list
          as: "me\\r\\nX: s3cr3t"                           | control character
          auth-provider: {name: gcp}                        | "gcp" is not supported
          exec: {command: x}, auth-provider: {name: oidc}   | both exec and auth-provider
          exec: {command: x, apiVersion: v1alpha1}          | v1alpha1 is not supported
          exec: {command: x, apiVersion: client.authentication.k8s.io/v1, interactiveMode: Always} | no terminal
          """)
  void refusesAFaultyUserWithTheCause(String user, String cause) {
    assertRefused(() -> load(user)).hasMessageContainingAll(dir + "/config", cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tls-server-name: api                                          | server is missing
          server: "127.0.0.1:1"                                         | https://host:port
          server: "https://me:s3cr3t@127.0.0.1:1"                       | user name or password
          server: "http://cluster.invalid"                              | in the clear
          AT, certificate-authority: config                             | no certificate in PEM
          AT, certificate-authority: ca.crt, insecure-skip-tls-verify: true   | remove one
          AT, certificate-authority: ca.crt, certificate-authority-data: eA== | remove one
          AT, insecure-skip-tls-verify: "true"                          | true or false
          AT, proxy-url: "ftp://me:s3cr3t@127.0.0.1:1"                  | proxy-url is not of the form
          AT, proxy-url: "https://me:s3cr3t@127.0.0.1:1"                | reached by https
          AT, proxy-url: "socks5://me:s3cr3t@127.0.0.1:1"               | with a login
          """)
  void refusesAFaultyClusterWithTheCause(String cluster, String cause) {
    String settings = cluster.replace("AT", "server: '" + address() + "'");
    assertRefused(() -> load(settings, "token: " + SECRET)).hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          current-context: main | preferences: {}                 | current-context is not set
          current-context: main | kind: Pod                       | not a kubeconfig
          user: u}              | user: x}                        | no user "x"
          cluster: c,           | cluster: x,                     | no cluster "x"
          user: {token: t}}     | user: {}}~- {name: u, user: {}} | two users are named "u"
          users:                | ---~users:                      | several documents
          """)
  void refusesAFaultyFileWithTheCause(String part, String replacement, String cause) {
    String text = kubeconfig(cluster(), "token: t").replace(part, replacement.replace('~', '\n'));
    assertRefused(() -> load(write("config", text))).hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      token: t}  | token: t, tokenfile: s3cr3t}  | tokenfile
      token: t}  | token: t, token s3cr3t: x}    | token...
      token: t}  | token: t, token:s3cr3t}       | token...
      token: t}  | token: t}, token: s3cr3t      | token
      ca.crt     | ca.crt, proxy_url: x          | proxy_url
      user: u}   | user: u, namspace: shop}      | namspace
      """)
  void anUnknownKeyIsAWarningThatShowsNoValue(String part, String replacement, String key)
      throws IOException {
    Endpoint endpoint =
        load(write("config", kubeconfig(cluster(), "token: t").replace(part, replacement)));

    assertThat(endpoint.warnings())
        .singleElement()
        .asString()
        .contains("unknown key \"" + key + "\"")
        .doesNotContain(SECRET);
    assertThat(whoIs(endpoint)).isEqualTo("Bearer t");
  }

  @Test
  void anUnknownTopLevelKeyIsAWarning() throws IOException {
    String text =
        kubeconfig(cluster(), "token: t") + "preferences: {colors: true}\ntoken: s3cr3t\n";

    assertThat(load(write("config", text)).warnings())
        .singleElement()
        .asString()
        .contains("config: the unknown key \"token\"")
        .doesNotContain(SECRET);
  }

  @Test
  void inAPodAContextWithNoNamespaceMeansThePods() {
    assertThat(load("token: t").namespace()).isEqualTo("default");
    runInPod();
    write("account/namespace", "of-the-pod");

    assertThat(load("token: t").namespace()).isEqualTo("of-the-pod");
    assertThat(
            load(write(
                    "config",
                    kubeconfig(cluster(), "token: t")
                        .replace("user: u}", "user: u, namespace: default}")))
                .namespace())
        .isEqualTo("default");
  }

  @Test
  void aFaultInAnotherContextDoesNoHarm() throws IOException {
    String text = kubeconfig(cluster(), "token: t") + "- {name: old, user: {tokenFile: gone}}\n";
    assertThat(whoIs(load(write("config", text)))).isEqualTo("Bearer t");
  }

  @Test
  void loadingLeavesTheSlowClassesAlone() throws Exception {
    HeldCertificate rsa = certificate("me").rsa2048().build();
    write("me.pem", rsa.certificatePem() + rsa.privateKeyPkcs1Pem());
    Path file =
        write(
            "config",
            kubeconfig(cluster(), "token: t, client-certificate: me.pem, client-key: me.pem"));
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    Set<String> loaded = ConcurrentHashMap.newKeySet();
    try (URLClassLoader fresh =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            loaded.add(name);
            return super.findClass(name);
          }
        }) {
      fresh.loadClass(Load.class.getName()).getConstructor(Path.class).newInstance(file);
    }
    assertThat(loaded)
        .contains(Pem.class.getName())
        .noneMatch(
            name -> name.startsWith("io.kubernetes.") || name.startsWith("org.bouncycastle."));
  }

  public static final class Load {
    public Load(Path file) {
      Endpoints.fromKubeconfig(
          file, null, new Environment(Map.of(), file, file, Instant::now, Duration.ZERO));
    }
  }
}
