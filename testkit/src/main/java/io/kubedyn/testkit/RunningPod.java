package io.kubedyn.testkit;

import com.google.gson.JsonObject;

/** The pod in which a rule's {@linkplain PodRule#running work} runs. */
public final class RunningPod {
  private final JsonObject pod;
  private final ContainerLog log;

  RunningPod(JsonObject pod, ContainerLog log) {
    this.pod = pod;
    this.log = log;
  }

  /** The pod's namespace. */
  public String namespace() {
    return Trees.text(pod, "metadata", "namespace");
  }

  /** The pod's name. */
  public String name() {
    return Trees.text(pod, "metadata", "name");
  }

  /** The whole pod as JSON, as it was when it was given to its node. */
  public String toJson() {
    return pod.toString();
  }

  /** Adds a line to the container's log. Those who follow the log get it at once. */
  public void log(String line) {
    log.add(line);
  }
}
