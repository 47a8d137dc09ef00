package io.kubedyn.model;

import io.kubedyn.Kube;
import io.kubedyn.core.FieldPath;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.KubeException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.resource.Resource;
import io.kubedyn.testkit.ControlPlane;
import io.kubedyn.testkit.LoggedRequest;
import io.kubedyn.testkit.RequestLog;
import io.kubedyn.testkit.internal.Helm;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.Config;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;

/**
 * The namespace of one history: what is in it, what was written to it, and what others do there.
 */
final class World implements AutoCloseable {
  /** Stands for the CRD's name, which differs between namespaces. */
  static final String CRD = "crd";

  /** A write that reached the server. */
  record Write(boolean isDelete, String name) {
    @Override
    public String toString() {
      return (isDelete ? "-" : "+") + name;
    }
  }

  /** How a run ended, and what it wrote. */
  record Attempt<T>(
      Optional<T> result,
      Optional<KubeException> failure,
      boolean wasDisturbed,
      List<Write> writes) {}

  final ControlPlane plane;
  final String namespace;
  private final Kube others;
  private final RequestLog log;
  private Kube kube;
  private boolean hasCrd;

  // Guarded by this, which is held during each write, so that none is under way when a run dies.
  private Move.Fault fault = Move.Fault.NONE;
  private int writes;
  private volatile boolean isDead;

  World(ControlPlane plane, Kube others, RequestLog log) {
    this.plane = plane;
    this.namespace = plane.newNamespace();
    this.others = others;
    this.log = log;
    this.kube = connect();
  }

  /** The objects by name, without those that Kubernetes makes. */
  Map<String, KubeObject> snapshot() {
    Map<String, KubeObject> objects = new TreeMap<>();
    Optional<KubeObject> crd =
        hasCrd ? others.resources("crd").named(crdName()).get() : Optional.empty();
    crd.ifPresent(found -> objects.put(CRD, found));
    Stream.of(Item.Kind.values())
        .filter(
            kind ->
                kind != Item.Kind.CRD
                    && kind != Item.Kind.IMMUTABLE_SECRET
                    && (kind != Item.Kind.CUSTOM || crd.isPresent()))
        .flatMap(
            kind ->
                others
                    .resources(GroupVersionKind.of(kind.apiVersionIn(namespace), kind.kind))
                    .inNamespace(namespace)
                    .list()
                    .stream())
        .filter(object -> !object.name().equals("kube-root-ca.crt") && !object.isBeingDeleted())
        .forEach(object -> objects.put(object.name(), object));
    return objects;
  }

  /** Runs a call as a process does that may die, or lose an answer. */
  <T> Attempt<T> run(Move.Fault planned, Function<Kube, T> call) {
    int start = log.entries().size();
    synchronized (this) {
      fault = planned;
      writes = 0;
    }
    Optional<T> result = Optional.empty();
    Optional<KubeException> failure = Optional.empty();
    try {
      result = Optional.of(call.apply(kube));
    } catch (KubeException e) {
      failure = Optional.of(e);
    }
    List<LoggedRequest> requests = log.entries();
    List<Write> written =
        requests.subList(start, requests.size()).stream()
            .filter(
                request ->
                    Set.of("create", "update", "patch", "delete").contains(request.verb())
                        && !request.uri().contains("dryRun"))
            .filter(
                request ->
                    request.namespace().equals(namespace) || request.name().equals(crdName()))
            .map(request -> new Write(request.verb().equals("delete"), nameOf(request.name())))
            .toList();
    hasCrd |= written.contains(new Write(false, CRD));
    boolean wasDisturbed;
    synchronized (this) {
      wasDisturbed = planned.type() != Move.Fault.Type.NONE && writes >= planned.write();
    }
    if (isDead) {
      isDead = false;
      kube = connect();
    }
    return new Attempt<>(result, failure, wasDisturbed, written);
  }

  Helm.Result helm(Helm helm, List<String> command) {
    return helm.run(
        plane.kubeconfig(),
        Stream.concat(command.stream(), Stream.of("-n", namespace)).toArray(String[]::new));
  }

  String nameOf(String name) {
    return name.equals(crdName()) ? CRD : name;
  }

  /** Stands for the time in which a dead run's lock expires. */
  void expireLock(String type, String name) {
    Resource lock = others.resources(type).inNamespace(namespace).named(name);
    if (lock.get().isPresent()) {
      lock.edit(live -> live.without(FieldPath.of("metadata", "annotations", "kubedyn.io/lock")));
    }
  }

  void meddle(Move.Meddle move) {
    List<KubeObject> candidates =
        snapshot().values().stream()
            .filter(object -> SetHistory.isMemberName(object.name()))
            .filter(
                object ->
                    move.act() != Move.Meddle.Act.SCALE || object.get("spec.replicas").isPresent())
            .toList();
    if (candidates.isEmpty()) {
      return;
    }
    Resource object =
        others.resource(candidates.get(move.choice() % candidates.size())).fieldManager("someone");
    switch (move.act()) {
      case SCALE -> object.edit(live -> live.with("spec.replicas", 2));
      case EDIT -> object.edit(live -> live.withAnnotation(Item.THEIRS, "set-" + move.choice()));
      case DELETE -> object.deleteAndAwait(Duration.ofMinutes(2));
    }
  }

  /** Every CRD that is left would slow down the other histories. */
  @Override
  public void close() {
    kube.close();
    if (hasCrd) {
      others.resources("crd").named(crdName()).delete();
    }
  }

  private String crdName() {
    return "widgets." + namespace + ".example.com";
  }

  private Kube connect() {
    try {
      ApiClient client = Config.fromConfig(plane.kubeconfig().toString());
      return Kube.using(
          client.setHttpClient(
              client.getHttpClient().newBuilder().addInterceptor(this::intercept).build()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Response intercept(Interceptor.Chain chain) throws IOException {
    Request request = chain.request();
    if (request.method().equals("GET")
        || request.url().queryParameter("dryRun") != null
        || request.url().encodedPath().endsWith("reviews")) {
      return chain.proceed(request);
    }
    synchronized (this) {
      boolean isDue = ++writes == fault.write();
      if (isDead || (isDue && fault.type() == Move.Fault.Type.KILL)) {
        isDead = true;
        kube.close();
        throw new IOException("the process is dead");
      }
      Response response = chain.proceed(request);
      if (isDue) {
        response.close();
        throw new IOException("the answer is lost");
      }
      return response;
    }
  }
}
