package io.kubedyn.core.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestTagsTest {
  @ParameterizedTest
  @CsvSource({
    "GET,    /api/v1/namespaces/shop/pods/web,                        get,              pods",
    "GET,    /api/v1/namespaces/shop/pods/web/log?container=a,        get,              pods/log",
    "GET,    /api/v1/namespaces/shop/pods?limit=500,                  list,             pods",
    "GET,    /apis/apps/v1/deployments?watch=true,                    watch,            deployments.apps",
    "GET,    /api/v1/namespaces/shop,                                 get,              namespaces",
    "PUT,    /api/v1/namespaces/shop/finalize,                        update,           namespaces/finalize",
    "POST,   /api/v1/namespaces,                                      create,           namespaces",
    "PATCH,  /clusters/a/apis/apps/v1/namespaces/api/deployments/v1,  patch,            deployments.apps",
    "DELETE, /api/v1/namespaces/shop/secrets?labelSelector=a,         deletecollection, secrets",
    "GET,    /apis/apps/v1,                                           get,              discovery",
    "GET,    /api,                                                    get,              discovery",
    "GET,    /version,                                                get,              other"
  })
  void holdNoNames(String method, String url, String verb, String resource) {
    assertThat(RequestTags.of(method, url)).isEqualTo(new RequestTags(verb, resource));
  }
}
