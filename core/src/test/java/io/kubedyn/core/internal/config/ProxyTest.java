package io.kubedyn.core.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Proxy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxyTest extends Fixture {
  @Test
  void tunnelsThroughProxyUrlWhichSeesItsLoginAndNoToken() throws Exception {
    try (TunnelProxy proxy = new TunnelProxy(server.getPort())) {
      variables.put("NO_PROXY", "*");
      String url = "http://me:p%40ss@" + proxy.authority();
      Endpoint endpoint = load(cluster() + ", proxy-url: '" + url + "'", "token: " + SECRET);

      assertThat(whoIs(load(export(endpoint)))).isEqualTo("Bearer " + SECRET);
      assertThat(proxy.requests)
          .singleElement()
          .asString()
          .contains("CONNECT 127.0.0.1:" + server.getPort(), "Basic " + base64("me:p@ss"))
          .doesNotContain(SECRET);
      assertThat(server.takeRequest().getHeaders().get("Proxy-Authorization")).isNull();
    }
  }

  @Test
  void tunnelsThroughSocks() throws IOException {
    try (TunnelProxy proxy = new TunnelProxy(server.getPort())) {
      Endpoint endpoint =
          load(cluster() + ", proxy-url: 'socks5://" + proxy.authority() + "'", "token: t");
      assertThat(whoIs(endpoint)).isEqualTo("Bearer t");
      assertThat(proxy.requests).containsExactly("SOCKS");
    }
  }

  @Test
  void usesNoProxyUnlessToldTo() {
    variables.put("HTTP_PROXY", "127.0.0.1:1");
    assertThat(proxyFor("api.test")).isEqualTo(Proxy.NO_PROXY);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          api.corp.test      | ''                   | HTTP
          api.corp.test      | *                    | DIRECT
          api.corp.test      | other, CORP.test     | DIRECT
          api.corp.test      | *.corp.test          | DIRECT
          corp.test          | .corp.test           | HTTP
          mycorp.test        | corp.test            | HTTP
          corp.test          | corp.test:443        | DIRECT
          corp.test:6443     | corp.test:443        | HTTP
          192.0.2.9          | 192.0.2.9            | DIRECT
          192.0.2.9          | 2.9                  | HTTP
          192.0.2.9          | 192.0.2.0/28         | DIRECT
          192.0.2.16         | 192.0.2.0/28         | HTTP
          [2001:db8::1]      | 2001:db8::/32        | DIRECT
          [2001:db8::1]:6443 | [2001:db8:0::1]:6443 | DIRECT
          localhost          | ''                   | DIRECT
          127.0.0.2          | ''                   | DIRECT
          [::1]              | ''                   | DIRECT
          """)
  void readsTheVariablesAsKubectlDoes(String host, String noProxy, Proxy.Type expected) {
    variables.put("https_proxy", "127.0.0.1:1");
    variables.put("no_proxy", noProxy);
    assertThat(proxyFor(host).type()).isEqualTo(expected);
  }

  /** Only loads: nothing is sent to the host. */
  private Proxy proxyFor(String host) {
    return load("certificate-authority: ca.crt, server: 'https://" + host + "'", "").http().proxy();
  }
}
