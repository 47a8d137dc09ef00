package io.kubedyn.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.manifest.Manifests;
import io.kubedyn.release.internal.record.ReleaseRecord;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.ControlPlaneExtension;
import io.kubedyn.testkit.internal.Helm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is set reaches a chart as it does with {@code helm --set}, which is the reference. */
@ExtendWith(ControlPlaneExtension.class)
class WholeNumbersIT extends ReleaseFixture {
  /** Prints each value, and tells its type where it is a number, since %d fits only an integer. */
  private static final String TEMPLATE =
      """
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: {{ .Chart.Name }}}
      data: {values: {{ printf "%v %d" .Values .Values | quote }}, version: {{ .Chart.Version }}}
      """;

  private static final String SET =
      "tag=20240101,zero=0,id=9007199254740993,ports={80,x,,-1},none={},rows[1].n=2,grid[0][1]=3,"
          + "global.deep.n=4,one.n=5,one.global.own=6,two.leaf.n=7,gone=null,a\\.\"}}=8";

  private Path chart;

  WholeNumbersIT(ControlPlane plane) {
    super(plane);
  }

  @BeforeEach
  void writeChart() throws IOException {
    chart = chart("shop", "shop", "1.0.0");
    write("shop/values.yaml", "{gone: 1, byDefault: 3000000}");
  }

  @ParameterizedTest
  @MethodSource("helms")
  void inAFolderWithSubchartsAndInALaterDeployWithNoValues(Helm helm) throws IOException {
    write(
        "shop/Chart.yaml",
        """
        {apiVersion: v2, name: shop, version: 1.0.0, dependencies:
          [{name: sub, version: 1.0.0, alias: one}, {name: sub, version: 2.0.0, alias: two}]}
        """);
    chart("shop/charts/old", "sub", "1.0.0");
    chart("shop/charts/new", "sub", "2.0.0");
    chart("shop/charts/old/charts/twig", "twig", "1.0.0");
    Files.createSymbolicLink(
        Files.createDirectory(chart.resolve("charts/new/charts")).resolve("leaf"),
        chart("elsewhere", "leaf", "1.0.0"));
    write("shop/.helmignore", ".*\r\n*.ba[k]\r\nloo?\r\n");
    Files.createSymbolicLink(Files.createDirectory(chart.resolve("loop")).resolve("up"), chart);
    write("shop/.git/HEAD", "");
    write("shop/templates/old.bak", "{{");
    Path file = write("values.yaml", "{fromFile: 2000000, rows: [{n: 1}, {m: 1}]}");
    Release shop = release(helm);

    shop.deploy(Chart.at(chart).values(file).set(SET));

    assertThat(live())
        .hasSize(5)
        .isEqualTo(reference(helm, chart, "--values", file.toString(), "--set", SET));
    assertThat(shop.deploy(Chart.at(chart)).changed()).isZero();
    assertThat(shop.history()).hasSize(1);
    ReleaseRecord record =
        ReleaseRecord.read(
            kube.resources("secrets").named("sh.helm.release.v1.shop.v1").get().orElseThrow());
    assertThat(record.content().values().get("id").getAsLong()).isEqualTo(9007199254740993L);
    assertThat(helm(helm, "status", "shop", "--output=json")).doesNotContain("kubedyn.yaml");
  }

  @ParameterizedTest
  @MethodSource("helms")
  void inAnArchiveOnDiskOrBehindAUrl(Helm helm) throws IOException {
    write(
        "shop/templates/all.yaml",
        TEMPLATE
            + """
            ---
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: derived}
            data:
              version: "{{ eq .Values.zero 0 }} {{ toString .Values.tag | trunc 6 }} {{ toString .Values.tag | replace `+` `_` }}"
              values: {{ toJson .Values | quote }}
            """);
    write("shop/crds/none.yaml", "# apiVersion");
    helm(helm, "package", chart.toString(), "--destination", folder.toString());
    Path archive = folder.resolve("shop-1.0.0.tgz");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, Files.size(archive));
            Files.copy(archive, exchange.getResponseBody());
          }
        });
    server.start();
    try {
      release(helm).deploy(Chart.at(archive).set(SET));

      assertThat(live()).isEqualTo(reference(helm, archive, "--set", SET));
      String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/shop-1.0.0.tgz";
      assertThat(release(helm).deploy(Chart.of(url).set(SET)).summary()).isEqualTo("2 unchanged");
    } finally {
      server.stop(0);
    }
  }

  @ParameterizedTest
  @MethodSource("helms")
  void whatHelmHasPrintedStaysInADeployWithNoValues(Helm helm) throws IOException {
    write(
        "shop/templates/all.yaml",
        """
        apiVersion: v1
        kind: Secret
        metadata: {name: a}
        data: {pin: {{ toString .Values.pin | b64enc }}}
        stringData: {all: "{{ .Values.tag }} {{ .Values.size }} {{ int .Values.size }} {{ printf `%.0f %d` .Values.limit .Values.port }} {{ .Values.round }}",
          cut: {{ toString .Values.build | trunc 7 | quote }}, sum: {{ toString .Values.seed | sha256sum | quote }},
          url: {{ printf "db:%d" .Values.db | b64enc }}, large: "{{ gt .Values.most 1000.0 }}"}
        """);
    Path file = write("values.yaml", "{size: 2100000, limit: 30000001, most: 5000000}");
    helm(
        helm,
        "install",
        "shop",
        chart.toString(),
        "--values=" + file,
        "--set=tag=20240101,pin=48151623,port=8080,round=1000000,build=202401019,seed=7654321,db=5432");

    assertThat(release(helm).deploy(Chart.at(chart)).summary()).isEqualTo("1 unchanged");
    assertThat(release(helm).history()).hasSize(1);
  }

  @Test
  void setNumbersAreToldFromAFilesInOneHashAndAtOneValue() throws IOException {
    write(
        "shop/templates/all.yaml",
        """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: a}
        data: {mixed: {{ cat .Values.a .Values.b | sha256sum | quote }}, both: {{ cat .Values.c .Values.d | sha256sum | quote }},
          first: "{{ .Values.e }}", second: "{{ .Values.f }}"}
        """);
    String values = "--values=" + write("values.yaml", "{a: 1000001, e: 1000005, small: 1}");
    helm(
        Helm.version4(),
        "install",
        "shop",
        chart.toString(),
        values,
        "--set=b=1000002,c=1000003,d=1000004,f=1000005");

    assertThat(release(Helm.version4()).deploy(Chart.at(chart)).summary()).isEqualTo("1 unchanged");
  }

  @Test
  void aNumberThatMattersAndThatNothingTellsIsRefusedByItsPath() throws IOException {
    write(
        "shop/templates/all.yaml",
        """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: a}
        data: {values: {{ printf "%d %s" .Values.db.pin .Chart.Version | b64enc }}, version: "{{ .Values.replicas }}"}
        """);
    String set = "db.pin=4815,replicas=2";
    helm(Helm.version4(), "install", "shop", chart.toString(), "--set=" + set);
    write("shop/Chart.yaml", "{apiVersion: v2, name: shop, version: 2.0.0}");
    Release shop = release(Helm.version4());

    assertThatThrownBy(() -> shop.deploy(Chart.at(chart)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("[db.pin]")
        .hasMessageNotContaining("4815");
    assertThat(shop.history()).hasSize(1);
    shop.deploy(Chart.at(chart).set(set));
    assertThat(live()).isEqualTo(reference(Helm.version4(), chart, "--set=" + set));
  }

  @ParameterizedTest
  @CsvSource({"'', [password]", "templates/*/, .helmignore"})
  void aPasswordThatOnlyASaltedHashShowsIsNotGuessed(String ignored, String cause)
      throws IOException {
    write("shop/.helmignore", ignored);
    write(
        "shop/templates/all.yaml",
        """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: a}
        data: {auth: {{ htpasswd "admin" (toString .Values.password) | quote }}}
        """);
    Path file = write("values.yaml", "{password: 48151623}");
    helm(Helm.version4(), "install", "shop", chart.toString(), "--values=" + file);
    Release shop = release(Helm.version4());

    assertThatThrownBy(() -> shop.deploy(Chart.at(chart)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("48151623");
    shop.deploy(Chart.at(chart).values(file));
    shop.deploy(Chart.at(chart));
    assertThat(shop.history()).hasSize(3);
  }

  @Test
  void aLaterChartStillGetsANumberWhoseTypeDidNotMatterBefore() throws IOException {
    String template =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {version: '1', values: '%s'}}";
    String set = "--set=account=123456789012,port=80";
    write("shop/templates/all.yaml", template.formatted("first"));
    helm(Helm.version4(), "install", "shop", chart.toString(), set);
    write("shop/templates/all.yaml", template.formatted("second"));
    release(Helm.version4()).deploy(Chart.at(chart));
    write(
        "shop/templates/all.yaml",
        template.formatted("{{ .Values.account }} {{ printf `%d` .Values.port }}"));

    release(Helm.version4()).deploy(Chart.at(chart));

    assertThat(live()).isEqualTo(reference(Helm.version4(), chart, set));
  }

  @Test
  void aTemplatesErrorDoesNotShowAFloat() throws IOException {
    write("shop/templates/all.yaml", "{{ fail (cat `bad pin` .Values.pin) }}");
    Chart given = Chart.at(chart).values(write("values.yaml", "{pin: 48151623}"));

    assertThatThrownBy(() -> release(Helm.version4()).deploy(given))
        .hasMessageContaining("bad pin [redacted]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "templates/*/"})
  void numbersFromAFileStayFloatsBesideRandomContent(String ignored) throws IOException {
    write("shop/.helmignore", ignored);
    write(
        "shop/templates/all.yaml",
        """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: a}
        data: {sum: {{ toString .Values.size | sha256sum | quote }}, random: {{ randAlpha 20 }},
          memory: {{ printf "%.0fMi" .Values.memory }}}
        """);
    Path file = write("values.yaml", "{size: 2100000, memory: 512}");
    helm(Helm.version4(), "install", "shop", chart.toString(), "--values=" + file);
    KubeObject before = kube.resources("cm").named("a").get().orElseThrow();

    release(Helm.version4()).deploy(Chart.at(chart));

    KubeObject after = kube.resources("cm").named("a").get().orElseThrow();
    assertThat(after.string("data.random")).isNotEqualTo(before.string("data.random"));
    assertThat(after.string("data.sum")).isEqualTo(before.string("data.sum"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gt .Values.size 1000.0", "printf `%.0f` .Values.size"})
  void aNewChartThatNeedsAFloatGetsOne(String use) throws IOException {
    String template =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {version: '1', values: '%s'}}";
    write("shop/templates/all.yaml", template.formatted("{{ int64 .Values.size }}"));
    String values = "--values=" + write("values.yaml", "{size: 2000000}");
    helm(Helm.version4(), "install", "shop", chart.toString(), values);
    write("shop/templates/all.yaml", template.formatted("{{ .Values.size }} {{ " + use + " }}"));

    release(Helm.version4()).deploy(Chart.at(chart));

    assertThat(live()).isEqualTo(reference(Helm.version4(), chart, values));
  }

  @ParameterizedTest
  @MethodSource("helms")
  void aSchemasErrorDoesNotShowTheNumber(Helm helm) throws IOException {
    write("shop/values.schema.json", "{\"additionalProperties\": {\"maximum\": 5}}");

    assertThatThrownBy(() -> release(helm).deploy(Chart.at(chart).set("pin=87654321,short=4321")))
        .hasMessageContainingAll("pin", "want 5")
        .hasMessageNotContaining("321");
  }

  @Test
  void aNumberKeepsItsJavaTypeAndIsNotAmongHelmsArguments() throws IOException {
    Path arguments = folder.resolve("arguments");
    Path program =
        write(
            "helm",
            "#!/bin/sh\necho \"$@\" >>'%s'\nexec '%s' \"$@\"\n"
                .formatted(arguments, Helm.version4().program()));
    assertThat(program.toFile().setExecutable(true)).isTrue();

    Releases.on(kube.cluster())
        .helm(program)
        .named("shop")
        .deploy(Chart.at(chart).set("pin", 48151623).set("more", List.of(2.0, Map.of("n", 2L))));

    assertThat(live().toString())
        .contains("more):[%!d(float64=2) map[%!d(string=n):2]]", "pin):48151623");
    assertThat(arguments).content().contains("upgrade").doesNotContain("48151623");
  }

  @Test
  void aChartThatIsMissingOrIgnoresTheAddedTemplateIsRefused() throws IOException {
    write("shop/.helmignore", "templates/*/*");
    Release shop = release(Helm.version4());

    assertThatThrownBy(() -> shop.deploy(Chart.at(chart).set("n", 1)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(".helmignore");
    assertThatThrownBy(() -> shop.deploy(Chart.at(folder.resolve("typo")).set("n", 1)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("typo", "not found");
    assertThat(live()).isEmpty();
  }

  private Release release(Helm helm) {
    return Releases.on(kube.cluster()).helm(helm.program()).named("shop");
  }

  private Map<String, String> live() {
    return data(kube.resources("cm").selecting("app.kubernetes.io/managed-by=Helm").list());
  }

  private Map<String, String> reference(Helm helm, Path chart, String... values) {
    Path output = folder.resolve("reference");
    helm(
        helm,
        Stream.concat(
                Stream.of("template", "shop", chart.toString(), "--output-dir=" + output),
                Stream.of(values))
            .toArray(String[]::new));
    return data(Manifests.read(output));
  }

  private static Map<String, String> data(List<KubeObject> maps) {
    return maps.stream()
        .collect(
            Collectors.toMap(
                KubeObject::name,
                map ->
                    map.string("data.version").orElseThrow()
                        + map.string("data.values").orElseThrow()));
  }

  private Path chart(String path, String name, String version) throws IOException {
    write(path + "/templates/all.yaml", TEMPLATE);
    return write(
            path + "/Chart.yaml",
            "{apiVersion: v2, name: %s, version: %s}".formatted(name, version))
        .getParent();
  }

  private Path write(String path, String text) throws IOException {
    Path file = folder.resolve(path);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
