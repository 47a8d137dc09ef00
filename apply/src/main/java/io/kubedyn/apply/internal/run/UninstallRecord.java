package io.kubedyn.apply.internal.run;

import static java.util.stream.Collectors.toSet;

import io.kubedyn.apply.internal.applyset.PruneSet;
import io.kubedyn.apply.internal.input.Hook;
import io.kubedyn.apply.internal.inventory.Inventory;
import io.kubedyn.apply.internal.steps.UninstallPlanner;
import io.kubedyn.core.ForbiddenException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.rest.DeleteOptions;
import io.kubedyn.core.rest.Patch;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.internal.journal.Journal;
import io.kubedyn.internal.order.Annotations;
import io.kubedyn.internal.order.Identity;
import io.kubedyn.internal.request.ConditionalDelete;
import io.kubedyn.internal.store.Hashes;
import io.kubedyn.sweep.Gap;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * Says that an uninstall has run its first hooks and has not finished. Without it, the next call
 * could not tell a bundle whose last hooks are due from one that is not installed. It is a
 * ConfigMap beside the hooks, with the UIDs of the members that were there.
 */
final class UninstallRecord {
  private final ResourceClient client;
  private final ObjectRef ref;
  private final Journal journal;

  /** Empty for a bundle without delete hooks, which needs no record. */
  static Optional<UninstallRecord> of(
      RunSettings settings, Inventory inventory, List<Hook> hooks, Journal journal) {
    return Optional.of(
            hooks.stream()
                .filter(hook -> !Collections.disjoint(hook.events(), UninstallPlanner.EVENTS))
                .toList())
        .filter(ofDelete -> !ofDelete.isEmpty())
        .map(ofDelete -> new UninstallRecord(settings, inventory, ofDelete, journal));
  }

  private UninstallRecord(
      RunSettings settings, Inventory inventory, List<Hook> hooks, Journal journal) {
    List<Hook> sorted =
        hooks.stream()
            .sorted(
                Comparator.comparing((Hook hook) -> !hook.events().contains(Hook.Event.POST_DELETE))
                    .thenComparing(hook -> Identity.of(hook.object().ref()).toString()))
            .toList();
    this.ref =
        ObjectRef.of(
            PruneSet.CONFIG_MAPS.gvk(),
            sorted.stream()
                .flatMap(hook -> hook.object().namespace().stream())
                .findFirst()
                .orElse(settings.writes().namespace()),
            "kubedyn-uninstall-"
                + Hashes.hex(
                    inventory.location().map(ObjectRef::toString).orElse("")
                        + sorted.stream()
                            .map(hook -> Identity.of(hook.object().ref()).toString())
                            .toList()));
    this.client =
        ResourceClient.of(settings.cluster().connection(), PruneSet.CONFIG_MAPS)
            .beside(ref)
            .beforeEachWrite(inventory::beforeWrite);
    this.journal = journal;
  }

  ObjectRef ref() {
    return ref;
  }

  /** The members when the unfinished uninstall began to delete them; empty if there is none. */
  Optional<Set<String>> read() {
    return unlessForbidden(() -> client.get(ref.name()))
        .map(record -> Annotations.words(record.string("data.uids").orElse("")).collect(toSet()));
  }

  void write(Set<String> uids) {
    if (!journal.isDryRun()) {
      KubeObject record =
          KubeObject.of("v1", "ConfigMap", ref.name())
              .with("data.uids", String.join(",", new TreeSet<>(uids)));
      var unused =
          unlessForbidden(
              () ->
                  Optional.of(
                      client.patch(ref.name(), Patch.apply(record, "kubedyn-state").force())));
    }
  }

  void delete() {
    if (!journal.isDryRun()) {
      var unused =
          unlessForbidden(
              () ->
                  client
                      .get(ref.name())
                      .map(
                          record ->
                              ConditionalDelete.byUid(client, record, DeleteOptions.defaults())));
    }
  }

  /** The uninstall goes on without a record, also where its namespace is going or gone. */
  private <T> Optional<T> unlessForbidden(Supplier<Optional<T>> request) {
    try {
      return request.get();
    } catch (ForbiddenException e) {
      journal.addGaps(List.of(Gap.of("configmaps", ref.namespace().orElse(""), e)));
      return Optional.empty();
    } catch (NotFoundException e) {
      return Optional.empty();
    }
  }
}
