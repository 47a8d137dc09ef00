package io.kubedyn.release.internal.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.internal.store.Gzip;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {
  private static final ReleaseName SHOP = new ReleaseName("shop", "shop");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      superseded deployed | 1
      superseded deployed failed | 2
      superseded failed deployed | 1
      superseded deployed pending-upgrade | 2
      superseded deployed failed:Rollback_to_1_failed | 1
      """)
  void aRollbackGoesToTheLastGoodRevision(String statuses, int target) {
    assertThat(history(statuses).rollbackTarget().revision()).isEqualTo(target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      pending-install | true
      failed:Install_failed failed:Release_"shop"_failed | true
      failed:Upgrade_failed | false
      superseded uninstalled | true
      deployed failed:Install_failed | false
      """)
  void onlyFailedInstallsLeaveAnInstall(String statuses, boolean isInstalling) {
    assertThat(history(statuses).isInstalling()).isEqualTo(isInstalling);
  }

  @Test
  void onlyHelmsSecretDriverIsAccepted() {
    List.of("", "secret", "secrets").forEach(driver -> RecordStore.refuseOtherDriver(SHOP, driver));

    for (String driver : List.of("sql", "configmap", "configmaps")) {
      assertThatThrownBy(() -> RecordStore.refuseOtherDriver(SHOP, driver))
          .hasMessageContaining("HELM_DRIVER=" + driver);
    }
  }

  @Test
  void tenRevisionsAreKeptWithTheLastGoodOneAndThoseThatAloneNameAnObject() {
    History history = history("superseded deployed failed " + "failed ".repeat(8) + "failed");

    assertThat(history.surplus(false)).map(ReleaseRecord::revision).containsExactly(1, 2, 3);
    assertThat(history.surplus(true)).map(ReleaseRecord::revision).containsExactly(1);
  }

  @Test
  void aRecordThatIsCorruptOrTooLargeIsRefused() {
    KubeObject secret = history("deployed").requireLatest().secret();
    Base64.Encoder base64 = Base64.getEncoder();
    byte[] noise = new byte[1 << 20];
    new Random(1).nextBytes(noise);

    for (byte[] packed :
        List.of(new byte[] {1, 2}, Gzip.pack("[]"), Gzip.pack(" ".repeat(33 << 20)))) {
      assertThatThrownBy(
              () ->
                  ReleaseRecord.read(
                      secret.with("data.release", base64.encodeToString(base64.encode(packed)))))
          .hasMessageContaining("v1 is corrupt");
    }
    assertThatThrownBy(
            () ->
                history("deployed")
                    .next(
                        Content.of(
                            SHOP,
                            List.of(
                                KubeObject.of("v1", "ConfigMap", "a")
                                    .with("data.k", base64.encodeToString(noise)))),
                        "pending-upgrade",
                        ""))
        .hasMessageContaining("1 MiB");
  }

  @Test
  void aFailedRevisionThatHelmCallsSupersededIsNotGood() {
    assertThatThrownBy(
            () -> history("superseded:Release_\"shop\"_failed deployed").rollbackTarget())
        .hasMessageContaining("no earlier good revision");
  }

  /**
   * Each word is a status, with any description after a colon. Each revision has an object of its
   * own.
   */
  private static History history(String words) {
    History history = new History(SHOP, List.of());
    for (String word : words.split(" ", -1)) {
      String[] parts = (word + ":").split(":", -1);
      Content content =
          Content.of(
              SHOP, List.of(KubeObject.of("v1", "ConfigMap", "c" + history.records().size())));
      history =
          new History(
              SHOP,
              Settings.plus(
                  history.records(),
                  ReleaseRecord.read(
                      history.next(content, parts[0], parts[1].replace('_', ' ')).secret())));
    }
    return history;
  }
}
