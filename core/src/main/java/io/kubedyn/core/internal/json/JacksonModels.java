package io.kubedyn.core.internal.json;

import com.google.gson.JsonElement;
import com.google.gson.reflect.TypeToken;
import java.time.Duration;

/** Maps models with one major version of Jackson. */
interface JacksonModels {
  JsonElement write(Object model);

  /** {@code withPrivateFields} is for a class that is written by its fields. */
  <T> T read(JsonElement tree, TypeToken<T> type, boolean withPrivateFields);

  /** What a model holds of other libraries' types goes back to Gson. */
  static boolean isLeftToGson(Class<?> type) {
    return type == Duration.class
        || JsonElement.class.isAssignableFrom(type)
        || ModelClasses.isOfficial(type)
        || (ForeignTrees.isOurs(type) && !ForeignTrees.isKubeObject(type))
        || (ModelClasses.isForGson(type) && !ModelClasses.isForJackson(type))
        || (ModelClasses.isKotlin(type)
            && !ForeignModels.hasKotlinModule(false)
            && !ForeignModels.hasKotlinModule(true));
  }
}
