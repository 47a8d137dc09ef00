package io.kubedyn.core.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import io.kubedyn.core.CancelledException;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.internal.Callbacks;
import io.kubedyn.core.internal.Deadline;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.core.listener.RequestEvent;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.internal.http2.ErrorCode;
import okhttp3.internal.http2.StreamResetException;
import okio.BufferedSink;

/** One try at a request. */
final class Attempt {
  static final String OUTCOME_UNKNOWN = "; the write may or may not have happened";

  private static final String USER_AGENT = "kubedyn";

  private final Wire wire;
  private final ApiRequest request;
  private final HttpUrl url;
  private final int number;
  private final Call call;
  private final Supplier<Optional<JsonObject>> readStored;

  /** Lets a caller who has given up close a stream that opens just then. */
  private final CompletableFuture<EventStream> opened = new CompletableFuture<>();

  private volatile boolean bodySent;
  private long startNanos = System.nanoTime();

  Attempt(
      Wire wire,
      ApiRequest request,
      HttpUrl url,
      int number,
      Supplier<Optional<JsonObject>> readStored) {
    this.readStored = readStored;
    this.wire = wire;
    this.request = request;
    this.url = url;
    this.number = number;
    Request.Builder builder =
        new Request.Builder()
            .url(url)
            .header("User-Agent", USER_AGENT)
            .method(
                request.method,
                request.body == null ? null : new Body(request.body.getBytes(UTF_8)));
    request.headers.forEach(builder::header);
    this.call = wire.http.newCall(builder.build());
  }

  /**
   * Sends the request and reads the whole answer, whatever its status.
   *
   * @throws UncheckedIOException if no whole answer came
   */
  ApiResponse send(Deadline deadline) {
    wire.throttle.awaitRate(request.description, deadline, wire.operations);
    return wire.operations.withListeners(() -> sendAndTell(deadline));
  }

  private ApiResponse sendAndTell(Deadline deadline) {
    ApiResponse response;
    try {
      wire.operations.tell(
          listener -> listener.requestStarted(event(OptionalInt.empty(), null)), deadline);
      response =
          request.longestSilence != null
              ? exchange(deadline)
              : wire.throttle.inSlot(request.description, deadline, () -> exchange(deadline));
    } catch (RuntimeException | Error e) {
      RequestEvent event =
          event(OptionalInt.empty(), e instanceof UncheckedIOException ? e.getCause() : e);
      wire.operations.tell(listener -> listener.requestEnded(event), deadline);
      if (wire.operations.isClosed()) {
        throw new CancelledException(
            request.description + ": the connection is closed" + (bodySent ? OUTCOME_UNKNOWN : ""));
      }
      throw e;
    }
    try {
      announce(response, deadline);
    } catch (RuntimeException | Error fromAListener) {
      var unused = opened.thenAccept(EventStream::close);
      throw fromAListener;
    }
    return response;
  }

  private void announce(ApiResponse response, Deadline deadline) {
    RequestEvent event = event(OptionalInt.of(response.code()), null);
    wire.operations.tell(listener -> listener.requestEnded(event), deadline);
    for (String warning : request.quiet ? List.<String>of() : response.warnings()) {
      Callbacks.log().warn("{}: {}", request.description, Printable.line(warning));
      wire.operations.tell(listener -> listener.warning(warning, event), deadline);
    }
  }

  /** Whether the server may have acted on a write. It cannot have, if it did not take the body. */
  boolean mayHaveWritten() {
    return bodySent;
  }

  /** Whether the two sides do not trust each other, which no retry mends. */
  static boolean isDistrust(IOException failure) {
    return failure instanceof SSLPeerUnverifiedException
        || (failure instanceof SSLHandshakeException
            && (failure.getCause() instanceof CertificateException
                || String.valueOf(failure.getMessage()).contains("fatal alert")));
  }

  /** On another thread, because an interrupt does not unblock a socket, and a cancel does. */
  private ApiResponse exchange(Deadline deadline) {
    startNanos = System.nanoTime();
    try {
      return wire.operations.await(
          request.description, wire.operations.start(this::execute), deadline);
    } catch (RuntimeException e) {
      call.cancel();
      var unused = opened.thenAccept(EventStream::close);
      if (bodySent && e instanceof DeadlineException) {
        throw new DeadlineException(e.getMessage() + OUTCOME_UNKNOWN, e);
      }
      throw bodySent && e instanceof CancelledException
          ? new CancelledException(e.getMessage() + OUTCOME_UNKNOWN, e)
          : e;
    }
  }

  private ApiResponse execute() {
    wire.openCalls.add(call);
    try {
      wire.operations.checkOpen();
      Response response = openResponse();
      if (request.longestSilence != null && response.isSuccessful()) {
        EventStream stream = new EventStream(wire, request, call, response, request.longestSilence);
        opened.complete(stream);
        return new ApiResponse(
            request, response.code(), response.headers(), new byte[0], stream, readStored);
      }
      try (response) {
        byte[] body = wire.answerLimit.readAll(response.body().source(), request);
        ApiResponse answer =
            new ApiResponse(request, response.code(), response.headers(), body, null, readStored);
        if (answer.isCutShort()) {
          // A proxy can end an answer in good order that it got only half of.
          throw new EOFException("the answer's JSON is cut short");
        }
        return answer;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (!opened.isDone()) {
        wire.release(call);
      }
    }
  }

  private Response openResponse() throws IOException {
    try {
      return call.execute();
    } catch (IOException e) {
      // A large body fails first on its closed stream, and the reason for that is suppressed.
      if (isRefusedStream(e) || Stream.of(e.getSuppressed()).anyMatch(Attempt::isRefusedStream)) {
        bodySent = false;
      }
      throw e;
    }
  }

  /** HTTP/2's promise that a request was not processed. Streams past a GOAWAY end this way too. */
  private static boolean isRefusedStream(Throwable failure) {
    return failure instanceof StreamResetException reset
        && reset.errorCode == ErrorCode.REFUSED_STREAM;
  }

  private RequestEvent event(OptionalInt status, @Nullable Throwable failure) {
    String query = url.encodedQuery() == null ? "" : "?" + url.encodedQuery();
    return new RequestEvent(
        request.method,
        url.encodedPath() + query,
        number,
        Duration.ofNanos(System.nanoTime() - startNanos),
        status,
        failure,
        wire.operations.current());
  }

  private final class Body extends RequestBody {
    private final MediaType type = MediaType.get(request.contentType);
    private final byte[] bytes;

    Body(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public MediaType contentType() {
      return type;
    }

    @Override
    public long contentLength() {
      return bytes.length;
    }

    /** Keeps OkHttp from sending a write again on its own after a dropped connection. */
    @Override
    public boolean isOneShot() {
      return true;
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      bodySent = true;
      sink.write(bytes);
    }
  }
}
