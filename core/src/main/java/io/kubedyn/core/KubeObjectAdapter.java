package io.kubedyn.core;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;

/** Has any Gson write a {@link KubeObject} as its content, nulls included. */
final class KubeObjectAdapter extends TypeAdapter<KubeObject> {
  private final TypeAdapter<JsonElement> trees = new Gson().getAdapter(JsonElement.class);

  @Override
  public void write(JsonWriter out, KubeObject object) throws IOException {
    boolean before = out.getSerializeNulls();
    out.setSerializeNulls(true);
    try {
      trees.write(out, object.toJsonTree());
    } finally {
      out.setSerializeNulls(before);
    }
  }

  @Override
  public KubeObject read(JsonReader in) throws IOException {
    return KubeObject.fromJson(trees.read(in).toString());
  }
}
