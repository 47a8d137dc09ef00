package io.kubedyn.apply.internal.inventory;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.internal.journal.Entry;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Records nothing, and has no members. */
public final class NoInventory implements Inventory {
  @Override
  public Optional<ObjectRef> location() {
    return Optional.empty();
  }

  @Override
  public Optional<KubeObject> stored() {
    return Optional.empty();
  }

  @Override
  public KubeObject mark(KubeObject member) {
    return member;
  }

  @Override
  public boolean hasMember(KubeObject live) {
    return false;
  }

  @Override
  public boolean isOfAnother(KubeObject live) {
    return false;
  }

  @Override
  public void open(List<ObjectRef> input, Consumer<String> waiting) {}

  @Override
  public boolean cover(
      List<ObjectRef> coming,
      Found found,
      String fieldManager,
      Consumer<String> waiting,
      Runnable writeHome) {
    return false;
  }

  @Override
  public Optional<Boolean> isInstall() {
    return Optional.empty();
  }

  @Override
  public boolean lock(Consumer<String> waiting) {
    return false;
  }

  @Override
  public void beforeWrite() {}

  @Override
  public void checkUnchanged() {}

  @Override
  public List<KubeObject> members() {
    return List.of();
  }

  @Override
  public Optional<String> objection(KubeObject member) {
    return Optional.empty();
  }

  @Override
  public void settle(List<Entry> applied, Set<ObjectRef> spared, Set<String> fieldManagers) {}

  @Override
  public void delete(Consumer<KubeObject> request) {}

  @Override
  public void markUninstalled() {}

  @Override
  public void close() {}
}
