package io.kubedyn.core.internal.http;

import io.kubedyn.core.KubeException;
import io.kubedyn.core.internal.json.Json;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the pages of the lists that one connection is collecting, so that a list without end is
 * refused, and many of them at once cost no more than one.
 */
public final class ListLimit {
  /** An object takes this much memory however short its JSON is. */
  private static final long LEAST_BYTES_PER_OBJECT = 512;

  private final long limit;
  private final AtomicLong taken = new AtomicLong();

  ListLimit(long limit) {
    this.limit = limit;
  }

  public Share share() {
    return new Share();
  }

  /** What one list holds, until it is closed. For one thread. */
  public final class Share implements AutoCloseable {
    private long held;

    private Share() {}

    /**
     * Counts a page that is going to be kept.
     *
     * @throws KubeException if that passes the limit
     */
    public void take(ApiRequest request, ApiResponse page) {
      long bytes =
          Math.max(
              page.body().length,
              LEAST_BYTES_PER_OBJECT * Json.objects(page.json(), "items").size());
      held += bytes;
      long total = taken.addAndGet(bytes);
      if (total > limit) {
        throw new KubeException(
            request.description
                + (held > limit ? ": the list is" : ": the list and the others under way are")
                + " larger than the limit of "
                + limit
                + " bytes for whole lists; select fewer objects, read only their metadata, stream them, or raise the connection's maxResponseBytes");
      }
    }

    @Override
    public void close() {
      taken.addAndGet(-held);
      held = 0;
    }
  }
}
