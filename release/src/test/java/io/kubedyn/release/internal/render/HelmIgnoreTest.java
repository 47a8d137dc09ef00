package io.kubedyn.release.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HelmIgnoreTest {
  @ParameterizedTest
  @CsvSource({
    ".git/,        .git,         true,  true",
    ".git/,        .git,         false, false",
    ".git/,        xgit,         true,  false",
    "*.img,        a/b.img,      false, true",
    "/dist,        dist,         true,  true",
    "/dist,        a/dist,       true,  false",
    "docs/*,       docs,         true,  false",
    "docs/*,       docs/a,       false, true",
    "docs/*.md,    docs/a/b.md,  false, false",
    "'!a',         a,            false, false",
    "'# a',        a,            false, false",
    "a\\r\\nb,   a,            false, true",
    "'# a\\rb',   b,            false, false"
  })
  void ignoresNoMoreThanHelm(String rules, String path, boolean isFolder, boolean ignored) {
    assertThat(new HelmIgnore(rules.translateEscapes()).ignores(path, isFolder)).isEqualTo(ignored);
  }
}
