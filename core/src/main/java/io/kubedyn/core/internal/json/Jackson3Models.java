package io.kubedyn.core.internal.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonIOException;
import com.google.gson.JsonParseException;
import com.google.gson.reflect.TypeToken;
import javax.annotation.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.deser.Deserializers;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.Serializers;

/**
 * The only class that uses Jackson 3, which may be absent. It shares no type with Jackson 2 but the
 * annotations.
 */
final class Jackson3Models implements JacksonModels {
  private final JsonMapper mapper;
  private final JsonMapper byFields;

  Jackson3Models(Gson gson, boolean writesAll) {
    this.mapper =
        JsonMapper.builder()
            .annotationIntrospector(
                new JacksonAnnotationIntrospector() {
                  @Override
                  public JsonInclude.Value findPropertyInclusion(
                      MapperConfig<?> config, Annotated member) {
                    return writesAll
                        ? JsonInclude.Value.empty()
                        : super.findPropertyInclusion(config, member);
                  }
                })
            .findAndAddModules()
            .addModule(new ByGson(gson))
            .disable(
                DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .build();
    this.byFields =
        mapper
            .rebuild()
            .changeDefaultVisibility(
                checker -> checker.withFieldVisibility(JsonAutoDetect.Visibility.ANY))
            .build();
  }

  @Override
  public JsonElement write(Object model) {
    try {
      return Json.parse(mapper.writeValueAsString(model));
    } catch (JacksonException e) {
      throw new JsonIOException(e.getMessage(), e);
    }
  }

  @Override
  public <T> T read(JsonElement tree, TypeToken<T> type, boolean withPrivateFields) {
    try {
      return (withPrivateFields ? byFields : mapper)
          .readValue(tree.toString(), mapper.constructType(type.getType()));
    } catch (JacksonException e) {
      throw new JsonParseException(e.getMessage(), e);
    }
  }

  private static final class ByGson extends SimpleModule {
    private final transient Gson gson;

    ByGson(Gson gson) {
      super("kubedyn");
      this.gson = gson;
    }

    private static boolean takes(Class<?> type) {
      return (ModelClasses.isForJackson2(type) && !ModelClasses.isForJackson3(type))
          || JacksonModels.isLeftToGson(type);
    }

    @Override
    public void setupModule(SetupContext context) {
      context.addSerializers(
          new Serializers.Base() {
            @Override
            @Nullable
            public ValueSerializer<?> findSerializer(
                SerializationConfig config,
                JavaType type,
                BeanDescription.Supplier bean,
                JsonFormat.Value format) {
              return !takes(type.getRawClass())
                  ? null
                  : new ValueSerializer<Object>() {
                    @Override
                    public void serialize(
                        Object value, JsonGenerator out, SerializationContext context) {
                      out.writeRawValue(gson.toJsonTree(value).toString());
                    }
                  };
            }
          });
      context.addDeserializers(
          new Deserializers.Base() {
            @Override
            public boolean hasDeserializerFor(DeserializationConfig config, Class<?> type) {
              return takes(type);
            }

            @Override
            @Nullable
            public ValueDeserializer<?> findBeanDeserializer(
                JavaType type, DeserializationConfig config, BeanDescription.Supplier bean) {
              return !takes(type.getRawClass())
                  ? null
                  : new ValueDeserializer<Object>() {
                    @Override
                    public Object deserialize(JsonParser in, DeserializationContext context) {
                      return gson.fromJson(
                          Json.parse(context.readTree(in).toString()), type.getRawClass());
                    }
                  };
            }
          });
    }
  }
}
