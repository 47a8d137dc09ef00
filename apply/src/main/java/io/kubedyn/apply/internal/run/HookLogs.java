package io.kubedyn.apply.internal.run;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.rest.LogOptions;
import io.kubedyn.internal.logs.PodLogs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Passes the logs of running hooks on to the progress listener, if the user has asked for them. */
final class HookLogs implements AutoCloseable {
  /** How long the last lines may take, once the hooks have ended or are no longer waited for. */
  private static final Duration LAST_LINES = Duration.ofSeconds(3);

  private final Execution run;
  private final List<Future<?>> followers = new ArrayList<>();

  HookLogs(Execution run) {
    this.run = run;
  }

  void follow(KubeObject hook) {
    if (run.settings.waits().hookLogs() == WaitRules.HookLogs.ALWAYS) {
      followers.add(
          run.settings
              .operations()
              .start(
                  () -> {
                    try (Stream<String> lines =
                        PodLogs.of(run.cluster, hook, LogOptions.defaults().follow())) {
                      lines.forEach(line -> run.progress.log(hook.name() + ": " + line));
                    }
                    return hook;
                  }));
    }
  }

  @Override
  public void close() {
    Deadline deadline = Deadline.after(LAST_LINES);
    for (Future<?> follower : followers) {
      try {
        var unused = run.settings.operations().await("read a hook's log", follower, deadline);
      } catch (KubeException e) {
        run.journal.warn("a hook's log is incomplete: " + e.getMessage());
      } finally {
        follower.cancel(true);
      }
    }
  }
}
