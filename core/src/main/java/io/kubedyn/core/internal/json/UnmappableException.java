package io.kubedyn.core.internal.json;

import com.google.gson.JsonParseException;

/** A class cannot be read, whatever the content. The message quotes none of it. */
public final class UnmappableException extends JsonParseException {
  UnmappableException(String message) {
    super(message);
  }
}
