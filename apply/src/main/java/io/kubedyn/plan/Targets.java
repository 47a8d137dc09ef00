package io.kubedyn.plan;

import static java.util.Objects.requireNonNull;

import io.kubedyn.apply.Applier;
import io.kubedyn.apply.ApplySession;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KindNotServedException;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.internal.Operations;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** The targets that one run has met, each with its cache, its applier and its session. */
final class Targets {
  /** One target, as the run uses it. */
  record Site(String address, Cluster cluster, Applier applier, ApplySession session) {}

  /** Views of one connection share its operations. Another connection may be another user. */
  private record Key(String address, Operations connection, String namespace) {
    static Key of(Cluster cluster) {
      Connection connection = cluster.connection();
      return new Key(
          connection.server().toString().replaceFirst("/+$", ""),
          connection.operations(),
          connection.defaultNamespace());
    }
  }

  private final Plan.Fields plan;
  private final Cluster base;
  private final Secrets secrets;
  private final Map<Key, Site> sites = new HashMap<>();
  private final Map<String, ApplySession> sessions = new LinkedHashMap<>();
  private final String runId = UUID.randomUUID().toString();
  private boolean dryRun;

  Targets(Plan.Fields plan, Cluster base, Secrets secrets) {
    this.secrets = secrets;
    this.plan = plan;
    this.base = base;
    this.dryRun = plan.dryRun;
  }

  /** Configures the base's applier, which can make the whole run a dry one. */
  void open() {
    dryRun = site(base).applier().isDryRun();
  }

  boolean prunes() {
    return sites.values().stream().anyMatch(site -> site.applier().prunes());
  }

  boolean isDryRun() {
    return dryRun;
  }

  /** By address, in the order met. */
  Map<String, ApplySession> sessions() {
    return sessions;
  }

  /**
   * Finds a target. In a dry run, throws {@link NotEvaluatedException} if it does not answer as an
   * API does.
   */
  Site resolve(Target target, Values values) {
    try {
      Cluster cluster = requireNonNull(target.resolve(base, values), "a target returned null");
      Site site = site(cluster);
      if (dryRun && !site.address().equals(Key.of(base).address())) {
        var unused = site.cluster().mapper().types();
      }
      return site;
    } catch (NotFoundException | ForbiddenException | KindNotServedException e) {
      // A server need not admit that a path is missing, and may forbid it instead.
      throw dryRun ? new NotEvaluatedException("its target cannot be read: " + e.getMessage()) : e;
    }
  }

  /**
   * Fails as an apply does if a server cannot be reached, where a wait would go on trying. Another
   * server than the plan's own may still be starting, if an earlier phase has applied something.
   */
  void failIfDown(Site site) {
    if (site.address().equals(Key.of(base).address())
        || sessions.values().stream().allMatch(session -> session.group().isEmpty())) {
      try {
        var unused = site.cluster().mapper().types();
      } catch (StatusException | KindNotServedException e) {
        // It answers, and the phase will say what is wrong.
      }
    }
  }

  private Site site(Cluster cluster) {
    return sites.computeIfAbsent(
        Key.of(cluster),
        key -> {
          Applier applier = applier(cluster);
          return new Site(
              key.address(),
              cluster,
              applier,
              sessions.computeIfAbsent(
                  key.address(), address -> new ApplySession(secrets.guard(applier), runId)));
        });
  }

  private Applier applier(Cluster cluster) {
    Applier applier = Applier.on(cluster);
    for (UnaryOperator<Applier> settings : plan.applierSettings) {
      applier = requireNonNull(settings.apply(applier), "the applier's settings returned null");
    }
    return dryRun ? applier.dryRun() : applier;
  }
}
