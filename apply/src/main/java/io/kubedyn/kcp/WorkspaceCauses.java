package io.kubedyn.kcp;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.connection.Connection;
import io.kubedyn.core.rest.ResourceClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Why a Workspace is not ready. Two explainers, so that a failed read costs only its own lines. */
final class WorkspaceCauses {
  private WorkspaceCauses() {}

  /** What the Workspace says itself. */
  static List<String> outside(KubeObject workspace) {
    List<String> lines = new ArrayList<>();
    lines.add("phase: " + workspace.string("status.phase").orElse("none yet"));
    String initializers =
        elements(workspace, "status.initializers")
            .filter(JsonElement::isJsonPrimitive)
            .map(JsonElement::getAsString)
            .collect(joining(", "));
    if (!initializers.isEmpty()) {
      lines.add("initializers left: " + initializers);
    }
    return lines;
  }

  /** What its LogicalCluster says, given the connection to the Workspace's parent. */
  static List<String> inside(KubeObject workspace, Connection parent) {
    WorkspacePath path =
        WorkspacePath.in(parent.server())
            .map(above -> above.child(workspace.name()))
            .or(() -> workspace.string(Kinds.CLUSTER_FIELD).map(WorkspacePath::new))
            .orElse(null);
    if (path == null) {
      return List.of("it has no logical cluster yet");
    }
    return ResourceClient.of(parent.at(path.on(parent.server())), Kinds.LOGICAL_CLUSTER)
        .get("cluster")
        .map(logical -> falseConditions(logical, path))
        .orElse(List.of("there is no LogicalCluster in " + path + " yet"));
  }

  private static List<String> falseConditions(KubeObject logical, WorkspacePath path) {
    return elements(logical, "status.conditions")
        .filter(condition -> text(condition, "status").equals("False"))
        .map(condition -> "LogicalCluster in " + path + ": " + describe(condition))
        .toList();
  }

  private static String describe(JsonElement condition) {
    String why =
        Stream.of(text(condition, "reason"), text(condition, "message"))
            .filter(part -> !part.isEmpty())
            .collect(joining(": "));
    return text(condition, "type") + "=False" + (why.isEmpty() ? "" : " (" + why + ")");
  }

  private static Stream<JsonElement> elements(KubeObject object, String path) {
    return object.get(path).orElse(null) instanceof JsonArray array
        ? array.asList().stream()
        : Stream.empty();
  }

  private static String text(JsonElement holder, String key) {
    return holder instanceof JsonObject object && object.get(key) instanceof JsonPrimitive value
        ? value.getAsString()
        : "";
  }
}
