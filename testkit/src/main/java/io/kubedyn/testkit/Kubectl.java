package io.kubedyn.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs kubectl as the admin of one control plane, blind to the user's own configuration. */
final class Kubectl {
  private final Servers servers;

  Kubectl(Servers servers) {
    this.servers = servers;
  }

  String run(String input, String... arguments) {
    // Closing deletes the kubeconfig, and kubectl must never run without it.
    servers.requireOpen();
    List<String> command = new ArrayList<>();
    command.add(servers.binaries.kubectl().toString());
    command.add("--kubeconfig=" + servers.credentials.kitKubeconfig);
    command.add("--cache-dir=" + servers.folder.resolve("kubectl-cache"));
    command.addAll(List.of(arguments));
    Map<String, String> environment = new HashMap<>(servers.environment());
    // Only unlocks the --applyset flag.
    environment.put("KUBECTL_APPLYSET", "true");
    return Child.run(command, environment, input, Duration.ofMinutes(3));
  }
}
