package io.kubedyn.core.internal.http;

import io.kubedyn.core.internal.json.Json;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Refuses answers whose trees would outgrow the heap, while there is still room to say so. The
 * lists that one connection is collecting share it.
 */
public final class HeapAllowance {
  /** What Gson's tree takes for one mapping, list or member, beside its text. */
  private static final int BYTES_PER_VALUE = 150;

  /**
   * What a listed object takes beyond that: its kind, which the page leaves out, and its wrapper.
   */
  private static final int BYTES_PER_OBJECT = 400;

  private static final long ALLOWED = Runtime.getRuntime().maxMemory() / 3 * 2;

  private final AtomicLong taken = new AtomicLong();

  /** Whether the tree of this JSON could be built at all. */
  static boolean fits(byte[] json) {
    return (long) json.length * (BYTES_PER_VALUE + 1) < ALLOWED || weight(json) < ALLOWED;
  }

  public Share share() {
    return new Share();
  }

  private static long weight(byte[] json) {
    long values = 0;
    boolean quoted = false;
    for (int i = 0; i < json.length; i++) {
      byte b = json[i];
      if (b == '\\') {
        i++;
      } else if (b == '"') {
        quoted = !quoted;
      } else if (!quoted && (b == ',' || b == '{' || b == '[')) {
        values++;
      }
    }
    return json.length + values * BYTES_PER_VALUE;
  }

  /** What one list holds, until it is closed. For one thread. */
  public final class Share implements AutoCloseable {
    private long held;

    private Share() {}

    /** Counts a page that is going to be kept, and returns whether there is room for it. */
    public boolean take(ApiResponse page) {
      long weight =
          weight(page.body()) + (long) BYTES_PER_OBJECT * Json.objects(page.json(), "items").size();
      held += weight;
      return taken.addAndGet(weight) <= ALLOWED;
    }

    @Override
    public void close() {
      taken.addAndGet(-held);
      held = 0;
    }
  }
}
