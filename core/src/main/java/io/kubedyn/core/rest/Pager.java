package io.kubedyn.core.rest;

import com.google.gson.JsonObject;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.internal.http.AnswerTooLargeException;
import io.kubedyn.core.internal.http.ApiRequest;
import io.kubedyn.core.internal.http.ApiResponse;
import io.kubedyn.core.internal.http.ListLimit;
import io.kubedyn.core.internal.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.annotation.Nullable;

/** Reads a list page by page. For one thread. */
final class Pager {
  private static final int MAX_RESTARTS = 2;

  /** A server fills its pages, so a few empty ones are rare, and this many are without end. */
  private static final int MAX_EMPTY_PAGES = 1000;

  private final RequestTarget target;
  private int pageSize;
  private String resourceVersion = "";
  private int emptyPages;

  /** Set while the pages are being kept. */
  @Nullable private ListLimit.Share kept;

  Pager(RequestTarget target) {
    this.target = target;
    this.pageSize = target.pageSize;
  }

  /** Every page, from one version of the cluster. */
  ObjectList all() {
    for (int restarts = 0; ; restarts++) {
      try (ListLimit.Share share = target.connection.transport().listLimit().share()) {
        kept = share;
        List<KubeObject> items = new ArrayList<>();

        for (ObjectList page = page(""); page != null; page = after(page)) {
          items.addAll(page.items());
        }
        return new ObjectList(items, resourceVersion, "");
      } catch (StatusException e) {
        // The token expired. The one offered in its place would give an inconsistent list.
        if (e.status().code() != 410 || restarts == MAX_RESTARTS) {
          throw e;
        }
      }
    }
  }

  /** Every object, fetching a page only once the one before is used up. */
  Stream<KubeObject> stream() {
    Iterator<KubeObject> objects =
        new Iterator<>() {
          private Iterator<KubeObject> items = Collections.emptyIterator();
          private Optional<String> token = Optional.of("");

          @Override
          public boolean hasNext() {
            while (!items.hasNext() && token.isPresent()) {
              items = Collections.emptyIterator(); // Lets the old page go before the next arrives.
              ObjectList page = page(token.get());
              items = page.items().iterator();
              token = page.continueToken();
            }
            return items.hasNext();
          }

          @Override
          public KubeObject next() {
            if (!hasNext()) {
              throw new NoSuchElementException();
            }
            return items.next();
          }
        };
    return StreamSupport.stream(
        Spliterators.spliteratorUnknownSize(objects, Spliterator.ORDERED | Spliterator.NONNULL),
        false);
  }

  /** The version of the pages read so far. */
  String resourceVersion() {
    return resourceVersion;
  }

  ObjectList page(String token) {
    while (true) {
      ApiRequest request =
          target
              .reading(target.collection("GET", "list"), "PartialObjectMetadataList")
              .query("limit", String.valueOf(pageSize))
              .query("continue", token)
              .divisible(pageSize > 1);
      try {
        ApiResponse page = target.connection.transport().send(request);
        if (kept != null) {
          kept.take(request, page);
        }
        return parse(page.json(), token);
      } catch (AnswerTooLargeException e) {
        if (pageSize == 1) {
          throw e;
        }
        pageSize = Math.max(1, pageSize / 16);
      }
    }
  }

  @Nullable
  private ObjectList after(ObjectList page) {
    return page.continueToken().map(this::page).orElse(null);
  }

  private ObjectList parse(JsonObject list, String token) {
    String next = Json.text(list, "metadata", "continue");
    if (!list.has("items") && !Json.text(list, "kind").endsWith("List")) {
      throw new KubeException("list " + target + ": the answer is not a list");
    }
    if (!next.isEmpty() && next.equals(token)) {
      throw new KubeException(
          "list " + target + ": the server gives the same page again and again");
    }
    emptyPages = Json.isEmpty(list.get("items")) ? emptyPages + 1 : 0;
    if (emptyPages > MAX_EMPTY_PAGES) {
      throw new KubeException("list " + target + ": the server keeps returning empty pages");
    }

    resourceVersion = Json.text(list, "metadata", "resourceVersion");
    return new ObjectList(
        Json.objects(list, "items").stream().map(target::read).toList(), resourceVersion, next);
  }
}
