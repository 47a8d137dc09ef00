package io.kubedyn.core.internal.http;

import io.kubedyn.core.KubeException;

/** An answer passed the connection's limit. A list can ask again for less. */
public final class AnswerTooLargeException extends KubeException {
  AnswerTooLargeException(ApiRequest request, String verb, long limit) {
    super(
        request.description
            + ": the answer "
            + verb
            + " larger than the limit of "
            + limit
            + " bytes; ask for less, or raise the connection's maxResponseBytes");
  }

  AnswerTooLargeException(ApiRequest request, long mostValues) {
    super(
        request.description
            + ": the answer holds more than the limit of "
            + mostValues
            + " JSON values; ask for less, or raise the connection's maxResponseBytes");
  }
}
