package io.kubedyn.core.internal.http;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.ServerMessages;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Turns the server's refusals into the exception that says what to do next. */
public final class Refusals {
  private static final Set<String> USUAL_REASONS =
      Set.of("BadRequest", "Forbidden", "InternalError", "Invalid");

  private Refusals() {}

  static KubeException of(ApiRequest request, ApiResponse response) {
    JsonObject status =
        response.tryJson().filter(json -> Json.text(json, "kind").equals("Status")).orElse(null);
    if (status != null) {
      return of(request, response.code(), status, response.redaction());
    }
    // Throttling, unknown groups, broken APIServices and proxies all answer in plain text.
    String text =
        response.code() / 100 == 3
            ? "redirected, and credentials do not follow redirects; name the final address as the server"
            : response.redaction().message(response.excerpt());
    return classify(
        request,
        new ApiStatus(response.code(), "", text.isEmpty() ? "no message" : text, List.of()),
        response.code() == 404,
        response.code() == 500);
  }

  /** From a Status object, be it a whole answer or a watch's error event. */
  public static KubeException of(ApiRequest request, int code, JsonObject json) {
    return of(request, code, json, new Redaction(request, code, Optional.empty(), Optional::empty));
  }

  private static KubeException of(
      ApiRequest request, int code, JsonObject json, Redaction redaction) {
    String message = Json.text(json, "message");
    boolean admission = redaction.isFromAdmission(message);
    UnaryOperator<String> redact = admission ? redaction::admissionText : redaction::serverText;
    // A webhook also chooses the reasons and the fields.
    UnaryOperator<String> label =
        text ->
            !admission || USUAL_REASONS.contains(text)
                ? text
                : redaction.maskedWithStored(text).orElse("");
    List<ApiStatus.Cause> causes =
        Json.objects(json, "details", "causes").stream()
            .map(
                cause ->
                    new ApiStatus.Cause(
                        label.apply(Json.text(cause, "reason")),
                        label.apply(Json.text(cause, "field")),
                        redact.apply(Json.text(cause, "message"))))
            .toList();
    String reason = Json.text(json, "reason");
    boolean noSuchPath =
        Json.text(json, "details", "name").isEmpty() && ServerMessages.isUnknownPath(message);
    boolean passing = reason.equals("ServerTimeout") || ServerMessages.mayPass(message);
    return classify(
        request,
        new ApiStatus(code, label.apply(reason), redact.apply(message), causes),
        noSuchPath,
        passing);
  }

  private static KubeException classify(
      ApiRequest request, ApiStatus status, boolean noSuchPath, boolean passing) {
    boolean invalid = status.code() == 422 && !status.causes().isEmpty();
    String message =
        request.description + ": " + (invalid ? InvalidFields.describe(status) : status);
    Optional<ApiStatus.Cause> budget =
        status.causes().stream()
            .filter(cause -> cause.reason().equals("DisruptionBudget"))
            .findFirst();
    if (budget.isPresent()) {
      // It comes as a 429, but the server is well.
      return new StatusException(
          request.description
              + ": a disruption budget refuses the eviction: "
              + budget.get().message(),
          status);
    }
    return switch (status.code()) {
      case 401 ->
          new StatusException(message + "; the server does not accept the credentials", status);
      case 403 -> new ForbiddenException(message, status);
      case 404 ->
          noSuchPath && request.type != null
              ? new KindNotServedException(
                  request.description
                      + ": the server does not serve /"
                      + String.join("/", request.path))
              : new NotFoundException(message, status);
      case 409 -> conflict(request, status);
      case 429, 502, 503, 504 -> new UnavailableException(status, message);
      case 500 ->
          passing && !ServerMessages.isTooLarge(status.message())
              ? new UnavailableException(status, message)
              : new StatusException(message, status);
      default -> new StatusException(message, status);
    };
  }

  private static ConflictException conflict(ApiRequest request, ApiStatus status) {
    String owners =
        ConflictException.fieldsByManager(status).entrySet().stream()
            .map(e -> "manager \"" + e.getKey() + "\" owns " + String.join(", ", e.getValue()))
            .collect(joining("; "));
    String cause =
        owners.isEmpty()
            ? status.toString()
            : "conflict: "
                + owners
                + ". Leave those fields out, or force the apply to take them over";
    return new ConflictException(request.description + ": " + cause, status);
  }
}
