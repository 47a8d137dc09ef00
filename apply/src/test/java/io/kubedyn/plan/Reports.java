package io.kubedyn.plan;

import java.util.LinkedHashMap;
import java.util.Map;

/** Looks things up in a plan's report. */
final class Reports {
  private Reports() {}

  static PhaseReport phase(PlanReport report, String name) {
    return report.phases().stream()
        .filter(phase -> phase.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** What all the waits captured, by name. */
  static Map<String, String> captured(PlanReport report) {
    Map<String, String> all = new LinkedHashMap<>();
    report.phases().forEach(phase -> phase.waits().forEach(wait -> all.putAll(wait.captured())));
    return all;
  }
}
