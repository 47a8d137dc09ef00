package io.kubedyn.testkit;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Gives each LoadBalancer Service a loopback address, at which nothing listens. */
final class LoadBalancers implements Controller.Handler {
  private final Api api;
  private final AtomicInteger count = new AtomicInteger();

  LoadBalancers(Api api) {
    this.api = api;
  }

  /** A Service that names a class is for that class's controller. */
  @Override
  public boolean handle(JsonObject service) {
    if (!Trees.text(service, "spec", "type").equals("LoadBalancer")
        || !Trees.text(service, "spec", "loadBalancerClass").isEmpty()
        || !Trees.objects(service, "status", "loadBalancer", "ingress").isEmpty()) {
      return true;
    }
    int number = count.getAndIncrement();
    return api.patch(
            Trees.path("services", service) + "/status",
            Map.of(
                "metadata",
                Map.of("resourceVersion", Trees.text(service, "metadata", "resourceVersion")),
                "status",
                Map.of(
                    "loadBalancer",
                    Map.of(
                        "ingress",
                        List.of(
                            Map.of(
                                "ip",
                                "127.97." + number / 254 % 256 + "." + (number % 254 + 1)))))))
        .succeeded();
  }
}
