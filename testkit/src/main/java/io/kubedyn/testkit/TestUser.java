package io.kubedyn.testkit;

import java.nio.file.Path;

/** A user of one control plane, with no permissions until a role is bound to its name. */
public final class TestUser {
  private final String name;
  private final Path kubeconfig;

  TestUser(String name, Path kubeconfig) {
    this.name = name;
    this.kubeconfig = kubeconfig;
  }

  /** The name that the server knows the user by. */
  public String name() {
    return name;
  }

  /** A kubeconfig that holds the user's client certificate. */
  public Path kubeconfig() {
    return kubeconfig;
  }

  @Override
  public String toString() {
    return name;
  }
}
