package io.kubedyn.apply;

import java.time.Duration;

/** For tests in which a run must wait for the lock of one that has died. */
public final class Leases {
  private Leases() {}

  public static Applier shortened(Applier applier) {
    return new Applier(applier.options.with(options -> options.lease = Duration.ofSeconds(2)));
  }
}
