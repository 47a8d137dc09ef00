package io.kubedyn.apply.internal.applyset;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.Selector;
import io.kubedyn.core.StatusException;
import io.kubedyn.core.UnavailableException;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.store.StateSecrets;
import io.kubedyn.sweep.internal.scope.TypeInNamespace;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Names the set that an object belongs to. Its label holds only a hash of that name. */
public final class OtherSets {
  private static final List<ResourceType> PARENT_TYPES =
      List.of(PruneSet.CONFIG_MAPS, StateSecrets.SECRETS);

  private final Connection connection;
  private final String defaultNamespace;
  private final Map<String, String> namesById = new ConcurrentHashMap<>();

  public OtherSets(Connection connection, String defaultNamespace) {
    this.connection = connection;
    this.defaultNamespace = defaultNamespace;
  }

  /** The set that an object has the label of, in words. */
  public String nameOfSet(KubeObject member) {
    return namesById.computeIfAbsent(
        member.labels().getOrDefault(SetMarks.PART_OF, ""), id -> name(id, member));
  }

  private String name(String id, KubeObject member) {
    return parentOf(id, member)
        .map(parent -> "prune set " + parent.namespace().orElse("") + "/" + parent.name())
        .orElse("the set with the id " + id);
  }

  /** The set that an object is a member of, if its parent can be found. */
  public Optional<ApplySet> setOf(KubeObject member) {
    return Optional.ofNullable(member.labels().get(SetMarks.PART_OF))
        .flatMap(id -> parentOf(id, member))
        .filter(parent -> parent.kind().equals("ConfigMap"))
        .map(parent -> new ApplySet(parent.namespace().orElse(""), parent.name()));
  }

  /** Looks nearby first, as a user may be allowed no more. */
  private Optional<KubeObject> parentOf(String id, KubeObject member) {
    for (ResourceType type : PARENT_TYPES) {
      for (String namespace :
          new LinkedHashSet<>(
              List.of(member.namespace().orElse(defaultNamespace), defaultNamespace, ""))) {
        try {
          Optional<KubeObject> parent =
              new TypeInNamespace(type, namespace)
                      .client(connection)
                      .metadataOnly()
                      .selecting(Selector.of(SetMarks.ID, id))
                      .stream()
                      .findFirst();
          if (parent.isPresent()) {
            return parent;
          }
        } catch (StatusException | UnavailableException e) {
          // The id then has to do.
        }
      }
    }
    return Optional.empty();
  }
}
