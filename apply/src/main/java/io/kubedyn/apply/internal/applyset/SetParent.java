package io.kubedyn.apply.internal.applyset;

import io.kubedyn.apply.internal.edit.Edits;
import io.kubedyn.core.ApiStatus;
import io.kubedyn.core.ConflictException;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ResourceType;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.ResourceClient;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/**
 * The ConfigMap that records a prune set. It grows before any member is written and shrinks only
 * after pruning, so at every moment it covers every member, wherever the process dies.
 */
public final class SetParent {
  private static final ResourceType CONFIG_MAPS =
      ResourceType.namespaced(GroupVersionKind.of("v1", "ConfigMap"), "configmaps");

  private static final String TOOLING = "applyset.kubernetes.io/tooling";
  private static final String FORMAT = "kubedyn.io/format";

  public final ApplySet set;
  private final Connection connection;
  private final boolean dryRun;
  private final ResourceClient client;

  /** As we last read or wrote it; null before that, and in a dry run if there is none. */
  @Nullable private KubeObject known;

  private Inventory inventory = Inventory.EMPTY;

  public SetParent(ApplySet set, Connection connection, boolean dryRun) {
    this.set = set;
    this.connection = connection;
    this.dryRun = dryRun;
    this.client =
        ResourceClient.of(connection, CONFIG_MAPS)
            .inNamespace(set.namespace())
            .fieldManager("kubedyn-applyset");
  }

  public boolean isSameAs(SetParent other) {
    return known != null && other.known != null && known.uid().equals(other.known.uid());
  }

  public Inventory inventory() {
    return inventory;
  }

  /**
   * Records where members are about to be written.
   *
   * @param inInput whether the input holds the ConfigMap, which may then exist without our marks
   */
  public void cover(Inventory coming, boolean inInput) {
    if (known != null && !inInput) {
      checkUnchanged();
    }
    known =
        Edits.retryingConflicts(
                connection,
                () -> {
                  Optional<KubeObject> live = getChecked(inInput);
                  inventory =
                      inventory
                          .plus(live.map(Inventory::readFrom).orElse(Inventory.EMPTY))
                          .plus(coming);
                  return dryRun ? live : Optional.of(write(live.orElse(null), inventory));
                })
            .orElse(null);
  }

  /** The parent, if the set exists. */
  public Optional<KubeObject> read() {
    Optional<KubeObject> live = getChecked(true);
    inventory = live.map(Inventory::readFrom).orElse(Inventory.EMPTY);
    return live.filter(parent -> parent.labels().containsKey(ApplySet.ID));
  }

  /** For a ConfigMap that the input holds, before it is applied. */
  public void checkUsable() {
    getChecked(true);
  }

  /** Throws if someone else has written the parent: they may be applying what we would prune. */
  public void checkUnchanged() {
    if (known != null
        && !client
            .get(set.name())
            .flatMap(KubeObject::resourceVersion)
            .equals(known.resourceVersion())) {
      String message =
          "someone else changed the parent of "
              + set
              + ", so pruning has stopped; apply again once they are done";
      throw new ConflictException(message, new ApiStatus(409, "Refused", message, List.of()));
    }
  }

  /** Records where members are, now that the others are gone. */
  public void shrinkTo(Inventory remaining) {
    try {
      if (known != null && !dryRun) {
        known = write(known, remaining);
      }
    } catch (ConflictException | NotFoundException someoneElseWrote) {
      // What they wrote covers what they apply, and too wide an inventory harms nobody.
    }
  }

  /** An edit that changes nothing sends nothing. */
  private KubeObject write(@Nullable KubeObject live, Inventory content) {
    KubeObject base = live == null ? KubeObject.of("v1", "ConfigMap", set.name()) : live;
    KubeObject marked =
        content
            .writeTo(base)
            .withLabel(ApplySet.ID, set.id())
            .withAnnotation(TOOLING, "kubedyn/v1")
            .withAnnotation(FORMAT, "1");
    try {
      return live == null ? client.create(marked) : Edits.write(client, live, marked);
    } catch (NotFoundException e) {
      throw new NotFoundException(
          "cannot record "
              + set
              + ": "
              + e.status().message()
              + "; create its namespace, or put that in the input",
          e.status());
    }
  }

  private Optional<KubeObject> getChecked(boolean inInput) {
    Optional<KubeObject> live = client.get(set.name());
    live.ifPresent(parent -> checkIsOurs(parent, inInput));
    return live;
  }

  private void checkIsOurs(KubeObject parent, boolean inInput) {
    String id = parent.labels().get(ApplySet.ID);
    String tooling = parent.annotations().getOrDefault(TOOLING, "");
    String fault;
    if (parent.isBeingDeleted()) {
      fault = "is being deleted";
    } else if (id == null) {
      fault = inInput ? "" : "exists and is not a set's parent; choose another name";
    } else if (!id.equals(set.id()) || !tooling.startsWith("kubedyn/")) {
      fault = "belongs to another set or tool (" + tooling + "); choose another name";
    } else {
      fault =
          "1".equals(parent.annotations().get(FORMAT))
              ? ""
              : "is in format "
                  + parent.annotations().get(FORMAT)
                  + ", which needs a newer kubedyn";
    }
    if (!fault.isEmpty()) {
      throw new InvalidInputException("cannot use " + set + ": its ConfigMap " + fault);
    }
  }
}
