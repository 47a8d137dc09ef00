package io.kubedyn.core.internal.http;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import okio.Buffer;
import okio.BufferedSource;

/**
 * Bounds the memory of the answers that are being read: each by itself, and the large ones
 * together, so that many endless answers at once cost little more than one.
 */
final class AnswerLimit {
  /**
   * More than any one object needs. An answer of up to this size is never refused for the sake of
   * others.
   */
  private static final long ORDINARY = 4 << 20;

  /** A page is in memory up to three times over while it is read. */
  private static final long LARGEST_PAGE =
      Math.max(2 * ORDINARY, Runtime.getRuntime().maxMemory() / 12);

  private static final long STEP = 1 << 16;

  private final long limit;
  private final AtomicLong beyondOrdinary = new AtomicLong();

  AnswerLimit(long limit) {
    this.limit = limit;
  }

  byte[] readAll(BufferedSource source, ApiRequest request) throws IOException {
    return read(source, request, false);
  }

  /** Up to and with the next line break, or to the end. */
  byte[] readLine(BufferedSource source, ApiRequest request) throws IOException {
    return read(source, request, true);
  }

  private byte[] read(BufferedSource source, ApiRequest request, boolean oneLine)
      throws IOException {
    Buffer answer = new Buffer();
    long charged = 0;
    try {
      for (long lineEnd = -1; lineEnd < 0 && !source.exhausted(); ) {
        Buffer arrived = source.getBuffer();
        lineEnd = oneLine ? arrived.indexOf((byte) '\n') : -1;
        answer.write(arrived, lineEnd < 0 ? arrived.size() : lineEnd + 1);
        if (answer.size() > limit || (request.divisible && answer.size() > LARGEST_PAGE)) {
          throw new AnswerTooLargeException(request, "is", limit);
        }
        if (answer.size() > ORDINARY + charged) {
          charged += STEP;
          if (beyondOrdinary.addAndGet(STEP) > limit) {
            throw new AnswerTooLargeException(request, "and the others under way are", limit);
          }
        }
      }
      byte[] whole = answer.readByteArray();
      if (!HeapAllowance.fits(whole)) {
        throw new AnswerTooLargeException(request);
      }
      return whole;
    } finally {
      beyondOrdinary.addAndGet(-charged);
    }
  }
}
