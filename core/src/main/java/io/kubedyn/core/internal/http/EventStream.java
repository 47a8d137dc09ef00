package io.kubedyn.core.internal.http;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.Response;
import okio.BufferedSource;

/**
 * An open answer: to a watch, with one JSON object a line, or a log. One thread reads; any may
 * cancel.
 */
public final class EventStream implements AutoCloseable {
  private static final long LONGEST_TEXT_LINE = 16 << 20;

  private final Wire wire;
  private final ApiRequest request;
  private final Call call;
  private final Response response;

  EventStream(
      Wire wire, ApiRequest request, Call call, Response response, Duration longestSilence) {
    this.wire = wire;
    this.request = request;
    this.call = call;
    this.response = response;
    response.body().source().timeout().timeout(longestSilence.toMillis(), TimeUnit.MILLISECONDS);
  }

  /**
   * The next event, or empty when the server has ended the stream.
   *
   * @throws UnavailableException if the stream breaks, is cancelled, or stays silent too long
   */
  public Optional<JsonObject> next() {
    try {
      BufferedSource source = response.body().source();
      while (!source.exhausted()) {
        byte[] line = wire.answerLimit.readLine(source, request);
        if (line.length > 2 && Json.parse(line) instanceof JsonObject event) {
          return Optional.of(event);
        }
      }
      return Optional.empty();
    } catch (IOException | JsonParseException e) {
      throw new UnavailableException(request.description + ": the stream broke (" + e + ")", e);
    }
  }

  /**
   * The lines of text that have arrived, each with its line break unless the stream ends in it. It
   * waits for one, and is empty at the end.
   *
   * @throws UnavailableException as {@link #next} does
   */
  public List<String> nextLines() {
    try {
      BufferedSource source = response.body().source();
      List<String> lines = new ArrayList<>();
      while (lines.isEmpty() ? !source.exhausted() : source.getBuffer().indexOf((byte) '\n') >= 0) {
        long end = source.indexOf((byte) '\n', 0, LONGEST_TEXT_LINE);
        if (end < 0 && source.request(LONGEST_TEXT_LINE)) {
          throw new KubeException(
              request.description
                  + ": a line is longer than the limit of "
                  + (LONGEST_TEXT_LINE >> 20)
                  + " MiB");
        }
        lines.add(end < 0 ? source.readUtf8() : source.readUtf8(end + 1));
      }
      return lines;
    } catch (IOException e) {
      throw new UnavailableException(request.description + ": the stream broke (" + e + ")", e);
    }
  }

  /** Unblocks the reader. */
  public void cancel() {
    call.cancel();
  }

  /** Ends the stream while another thread may be reading it. */
  public void abandon() {
    call.cancel();
    wire.release(call);
  }

  @Override
  public void close() {
    call.cancel(); // Else OkHttp would first try to read the rest, to keep the socket.
    response.close();
    wire.release(call);
  }
}
