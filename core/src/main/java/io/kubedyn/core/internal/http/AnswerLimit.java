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

  private static final long STEP = 1 << 16;

  private final long limit;
  private final long largestPage;
  private final long mostValues;
  private final AtomicLong beyondOrdinary = new AtomicLong();

  /**
   * @param limit the most bytes in one answer
   * @param scale what the limits on pages and values are a fraction of
   */
  AnswerLimit(long limit, long scale) {
    this.limit = limit;
    // A page is in memory several times over while it is read, and a smaller one can be had.
    this.largestPage = scale / 8;
    // A value can take two bytes as text, and takes over a hundred in a tree.
    this.mostValues = scale / 64;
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
        if (answer.size() > limit || (request.divisible && answer.size() > largestPage)) {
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
      if (whole.length > mostValues && valuesIn(whole) > mostValues) {
        throw new AnswerTooLargeException(request, mostValues);
      }
      return whole;
    } finally {
      beyondOrdinary.addAndGet(-charged);
    }
  }

  /**
   * Counts without building a tree. It stops where a parser would, after the first mapping or list,
   * so the lines of a pod's log do not add up.
   */
  private static long valuesIn(byte[] json) {
    long values = 0;
    int depth = 0;
    boolean quoted = false;
    for (int i = 0; i < json.length; i++) {
      byte b = json[i];
      if (b == '"') {
        quoted = !quoted;
      } else if (quoted) {
        i += b == '\\' ? 1 : 0;
      } else if (b == '{' || b == '[') {
        depth++;
        values++;
      } else if (b == ',' && depth > 0) {
        values++;
      } else if ((b == '}' || b == ']') && --depth <= 0) {
        break;
      }
    }
    return values;
  }
}
