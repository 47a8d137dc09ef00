package io.kubedyn.sweep;

import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.Internal;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.discovery.DiscoveryGap;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** A type or API that could not be read, so that a result may lack objects. */
public final class Gap {
  private final String subject;
  private final String namespace;
  private final boolean forbidden;
  private final String reason;

  private Gap(String subject, String namespace, boolean forbidden, String reason) {
    this.subject = subject;
    this.namespace = namespace;
    this.forbidden = forbidden;
    this.reason = reason;
  }

  /**
   * For the library's own use.
   *
   * @hidden
   */
  @Internal
  public static Gap of(DiscoveryGap gap) {
    return new Gap(gap.apiVersion(), "", gap.isForbidden(), gap.reason());
  }

  /**
   * Creates the gap for a failed read. Public so that a stub can return one.
   *
   * @param subject the type or API that could not be read
   * @param namespace empty for all, or for a cluster-scoped type
   * @param failure a {@link ForbiddenException} makes the gap forbidden
   */
  public static Gap of(String subject, String namespace, RuntimeException failure) {
    return new Gap(
        subject,
        namespace,
        failure instanceof ForbiddenException,
        String.valueOf(failure.getMessage()));
  }

  /**
   * A type such as {@code deployments.apps}, or a whole API such as {@code metrics.k8s.io/v1beta1}.
   */
  public String subject() {
    return subject;
  }

  /** The namespace that was asked for; empty for all, or for a cluster-scoped type. */
  public Optional<String> namespace() {
    return namespace.isEmpty() ? Optional.empty() : Optional.of(namespace);
  }

  /** Whether the user may not read it. Otherwise it is unavailable, and may work later. */
  public boolean isForbidden() {
    return forbidden;
  }

  /**
   * Whether stored objects may be behind it. The metrics APIs only compute their answers.
   *
   * @hidden
   */
  @Internal
  public boolean mayHideObjects() {
    return !subject.matches("(.*\\.)?metrics\\.k8s\\.io(/.*)?");
  }

  /** Why it could not be read. */
  public String reason() {
    return reason;
  }

  /**
   * The gaps as a few warnings: one for each namespace where types are forbidden, and one for each
   * gap that is unavailable.
   *
   * @hidden
   */
  @Internal
  public static List<String> describe(Collection<Gap> gaps) {
    Map<String, Set<String>> forbidden = new TreeMap<>();
    gaps.stream()
        .filter(Gap::isForbidden)
        .forEach(
            gap -> forbidden.computeIfAbsent(gap.namespace, n -> new TreeSet<>()).add(gap.subject));
    return Stream.concat(
            forbidden.entrySet().stream()
                .map(
                    e ->
                        String.join(", ", e.getValue())
                            + (e.getKey().isEmpty() ? "" : " in " + e.getKey())
                            + ": forbidden"),
            gaps.stream().filter(gap -> !gap.forbidden).map(Gap::toString))
        .map(gap -> Printable.of("could not check " + gap))
        .toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Gap that
        && subject.equals(that.subject)
        && namespace.equals(that.namespace)
        && forbidden == that.forbidden;
  }

  @Override
  public int hashCode() {
    return Objects.hash(subject, namespace, forbidden);
  }

  @Override
  public String toString() {
    return Printable.of(
        subject
            + (namespace.isEmpty() ? "" : " in " + namespace)
            + (forbidden ? ": forbidden" : ": unavailable: " + reason));
  }
}
