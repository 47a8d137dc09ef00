package io.kubedyn.discovery;

import com.google.gson.JsonObject;
import io.kubedyn.core.DeadlineException;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Settings;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.watch.SharedRead;
import io.kubedyn.core.internal.watch.SharedRead.Reading;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Reads the names of all CRDs, and single CRDs. Threads that ask at once share the requests. */
final class CrdReader {
  private static final List<String> PATH =
      List.of("apis", "apiextensions.k8s.io", "v1", "customresourcedefinitions");

  /** A table first, since metadata holds the whole schema after a client-side kubectl apply. */
  private static final String NAMES_ONLY =
      "application/json;as=Table;g=meta.k8s.io;v=v1,"
          + "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

  private static final int MOST_REMEMBERED = 1000;

  /** What was found, and what kept the server from answering, if anything did. */
  record Answer<T>(List<T> found, @Nullable KubeException failure) {}

  private final Connection connection;
  private final SharedRead<Answer<String>> names;
  private final Map<String, SharedRead<Answer<Crd>>> byName = new ConcurrentHashMap<>();

  CrdReader(Connection connection) {
    this.connection = connection.withMaxRetries(2);
    this.names = shared("list CRDs", this::listNames);
  }

  Reading<Answer<String>> names(long after) {
    return names.after(after);
  }

  /** The CRD of this name, or none. */
  Reading<Answer<Crd>> named(String name, long after) {
    if (byName.size() > MOST_REMEMBERED) {
      byName.clear();
    }
    return byName.computeIfAbsent(name, n -> shared("get CRD " + n, () -> get(n))).after(after);
  }

  private <T> SharedRead<Answer<T>> shared(String what, Supplier<List<T>> read) {
    return new SharedRead<>(connection, what, connection.transport().timeout(), () -> answer(read));
  }

  private static <T> Answer<T> answer(Supplier<List<T>> read) {
    try {
      return new Answer<>(read.get(), null);
    } catch (NotFoundException | InvalidInputException e) {
      // No such CRD, no CRDs on this server at all, or a name that no CRD can have.
      return new Answer<>(List.of(), null);
    } catch (StatusException | UnavailableException | DeadlineException e) {
      return new Answer<>(List.of(), e);
    }
  }

  private List<String> listNames() {
    JsonObject list =
        send(
            new ApiRequest("GET", "list CRDs", PATH)
                .header("Accept", NAMES_ONLY)
                .query("includeObject", "None"));
    return Stream.concat(
            Json.objects(list, "rows").stream()
                .flatMap(row -> Json.strings(row, "cells").stream().limit(1)),
            Json.objects(list, "items").stream().map(item -> Json.text(item, "metadata", "name")))
        .toList();
  }

  private List<Crd> get(String name) {
    String what = "get CRD " + name;
    try {
      return List.of(Crd.of(send(new ApiRequest("GET", what, Settings.plus(PATH, name)))));
    } catch (ForbiddenException e) {
      // A user who may list CRDs need not be allowed to get them.
      ApiRequest list =
          new ApiRequest("GET", what, PATH).query("fieldSelector", "metadata.name=" + name);
      return Json.objects(send(list), "items").stream().map(Crd::of).toList();
    }
  }

  private JsonObject send(ApiRequest request) {
    return connection.transport().send(request).json();
  }
}
