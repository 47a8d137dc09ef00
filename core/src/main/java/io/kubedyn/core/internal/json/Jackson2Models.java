package io.kubedyn.core.internal.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.Serializers;
import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonIOException;
import com.google.gson.JsonParseException;
import com.google.gson.reflect.TypeToken;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Set;
import java.util.function.Predicate;
import javax.annotation.Nullable;

/** The only class that uses Jackson 2, which may be absent. */
final class Jackson2Models implements JacksonModels {
  private final ObjectMapper mapper;
  private final ObjectMapper byFields;

  Jackson2Models(Gson gson, boolean writesAll) {
    // A later module goes first, so Jackson's own for times is used where there is one.
    this.mapper =
        new ObjectMapper()
            .setAnnotationIntrospector(
                new JacksonAnnotationIntrospector() {
                  @Override
                  public JsonInclude.Value findPropertyInclusion(Annotated member) {
                    return writesAll
                        ? JsonInclude.Value.empty()
                        : super.findPropertyInclusion(member);
                  }
                })
            .registerModule(
                new ByGson(
                    "times",
                    gson,
                    Set.of(OffsetDateTime.class, Instant.class, LocalDate.class)::contains))
            .registerModules(ObjectMapper.findModules(Jackson2Models.class.getClassLoader()))
            .registerModule(
                new ByGson(
                    "others",
                    gson,
                    type -> ModelClasses.isForJackson3(type) || JacksonModels.isLeftToGson(type)))
            .disable(
                DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);
    this.byFields =
        mapper.copy().setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY);
  }

  @Override
  public JsonElement write(Object model) {
    try {
      return Json.parse(mapper.writeValueAsString(model));
    } catch (IOException e) {
      throw new JsonIOException(e.getMessage(), e);
    }
  }

  @Override
  public <T> T read(JsonElement tree, TypeToken<T> type, boolean withPrivateFields) {
    try {
      return (withPrivateFields ? byFields : mapper)
          .readValue(tree.toString(), mapper.constructType(type.getType()));
    } catch (IOException e) {
      throw new JsonParseException(e.getMessage(), e);
    }
  }

  private static final class ByGson extends SimpleModule {
    private final transient Gson gson;
    private final transient Predicate<Class<?>> types;

    ByGson(String name, Gson gson, Predicate<Class<?>> types) {
      super("kubedyn-" + name);
      this.gson = gson;
      this.types = types;
    }

    /** Jackson takes two modules with one id for the same. */
    @Override
    public Object getTypeId() {
      return getModuleName();
    }

    @Override
    public void setupModule(SetupContext context) {
      context.addSerializers(
          new Serializers.Base() {
            @Override
            @Nullable
            public JsonSerializer<?> findSerializer(
                SerializationConfig config, JavaType type, BeanDescription bean) {
              return types.test(type.getRawClass()) ? serializer() : null;
            }
          });
      context.addDeserializers(
          new Deserializers.Base() {
            @Override
            @Nullable
            public JsonDeserializer<?> findBeanDeserializer(
                JavaType type, DeserializationConfig config, BeanDescription bean) {
              return deserializer(type.getRawClass());
            }

            @Override
            @Nullable
            public JsonDeserializer<?> findEnumDeserializer(
                Class<?> type, DeserializationConfig config, BeanDescription bean) {
              return deserializer(type);
            }
          });
    }

    private JsonSerializer<Object> serializer() {
      return new JsonSerializer<>() {
        @Override
        public void serialize(Object value, JsonGenerator out, SerializerProvider provider)
            throws IOException {
          out.writeRawValue(gson.toJsonTree(value).toString());
        }
      };
    }

    @Nullable
    private JsonDeserializer<Object> deserializer(Class<?> type) {
      return !types.test(type)
          ? null
          : new JsonDeserializer<>() {
            @Override
            public Object deserialize(JsonParser in, DeserializationContext context)
                throws IOException {
              return gson.fromJson(Json.parse(context.readTree(in).toString()), type);
            }
          };
    }
  }
}
