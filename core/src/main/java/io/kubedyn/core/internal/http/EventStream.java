package io.kubedyn.core.internal.http;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.Response;
import okio.BufferedSource;

/** The open answer to a watch: one JSON object a line. One thread reads; any may cancel. */
public final class EventStream implements AutoCloseable {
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

  /** Unblocks the reader. */
  public void cancel() {
    call.cancel();
  }

  @Override
  public void close() {
    call.cancel(); // Else OkHttp would first try to read the rest, to keep the socket.
    response.close();
    wire.release(call);
  }
}
