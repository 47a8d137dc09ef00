package io.kubedyn.release;

import static java.util.stream.Collectors.toMap;

import com.google.errorprone.annotations.CheckReturnValue;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.Handle;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.release.internal.record.RecordStore;
import io.kubedyn.release.internal.record.ReleaseName;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/**
 * The Helm releases of a cluster. They are stored in Helm's own records, so Helm and kubedyn can
 * take turns on one release.
 *
 * <pre>{@code
 * Release shop = Releases.on(kube.cluster()).inNamespace("shop").named("shop");
 * shop.deploy(Chart.at(Path.of("chart")).set("image.tag", "2"));
 * }</pre>
 *
 * <p>Each configuration method returns a new handle, and sends no request.
 */
public final class Releases implements Handle {
  private final ReleaseSettings settings;

  private Releases(ReleaseSettings settings) {
    this.settings = settings;
  }

  /** The releases in the connection's default namespace. */
  public static Releases on(Cluster cluster) {
    return new Releases(new ReleaseSettings(cluster));
  }

  /** The releases in another namespace. It is also the namespace of the objects that name none. */
  @CheckReturnValue
  public Releases inNamespace(String namespace) {
    Names.checkDnsLabel("namespace", namespace);
    return new Releases(settings.with(s -> s.namespace = namespace));
  }

  /**
   * Renders charts with this executable, instead of the {@code helm} on the PATH. Nothing else
   * needs Helm.
   */
  @CheckReturnValue
  public Releases helm(Path executable) {
    return new Releases(settings.with(s -> s.helm = executable.toAbsolutePath().toString()));
  }

  /** One release, which need not exist yet. */
  @CheckReturnValue
  public Release named(String name) {
    return new Release(settings, new ReleaseName(settings.namespace, name));
  }

  /**
   * The latest revision of each release in the namespace, by name. One that is corrupt has the
   * status {@code unknown}.
   */
  public List<Revision> list() {
    return list(RecordStore.secrets(settings.cluster.connection()).inNamespace(settings.namespace));
  }

  /** As {@link #list()}, in every namespace. */
  public List<Revision> listInAllNamespaces() {
    return list(RecordStore.secrets(settings.cluster.connection()).inAllNamespaces());
  }

  private List<Revision> list(ResourceClient secrets) {
    Collection<KubeObject> latest =
        secrets.metadataOnly().stream()
            .filter(secret -> Revision.numberOf(secret) > 0)
            .collect(
                toMap(
                    secret -> secret.namespace().orElse("") + " " + secret.labels().get("name"),
                    secret -> secret,
                    BinaryOperator.maxBy(Comparator.comparingInt(Revision::numberOf)),
                    TreeMap::new))
            .values();
    return settings
        .cluster
        .connection()
        .operations()
        .map(
            List.copyOf(latest),
            secret -> secrets.beside(secret.ref()).get(secret.name()).map(Revision::of))
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }
}
