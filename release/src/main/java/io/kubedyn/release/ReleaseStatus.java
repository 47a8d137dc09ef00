package io.kubedyn.release;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.kubedyn.apply.Drift;
import io.kubedyn.core.internal.json.Json;
import io.kubedyn.core.internal.text.Printable;
import io.kubedyn.wait.Verdict;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** A release's latest revision, and the state of its members. */
public final class ReleaseStatus {
  /** One member. Its drift has its name. */
  public record Member(Drift drift, Verdict readiness) {}

  private final Revision revision;
  private final List<Member> members;

  ReleaseStatus(Revision revision, List<Member> members) {
    this.revision = revision;
    this.members = members;
  }

  /** The latest revision. */
  public Revision revision() {
    return revision;
  }

  /** In the order of a deploy. */
  public List<Member> members() {
    return members;
  }

  /**
   * As one line of JSON: the {@linkplain Revision#toJson revision}, and {@code members}, each a
   * {@linkplain Drift#toJson drift} with {@code ready} and {@code reason}.
   */
  public String toJson() {
    JsonObject json = Json.parse(revision.toJson()).getAsJsonObject();
    JsonArray list = new JsonArray();
    for (Member member : members) {
      JsonObject one = Json.parse(member.drift().toJson()).getAsJsonObject();
      one.addProperty("ready", member.readiness().isMet());
      one.addProperty("unverified", member.readiness().isUnverified());
      one.addProperty("reason", member.readiness().reason());
      list.add(one);
    }
    json.add("members", list);
    return Json.write(json);
  }

  /** The revision, and then each member's drift and readiness. */
  @Override
  public String toString() {
    return Stream.concat(
            Stream.of(revision.toString()), members.stream().map(ReleaseStatus::describe))
        .collect(joining("\n"));
  }

  private static String describe(Member member) {
    Verdict verdict = member.readiness();
    String readiness =
        verdict.isMet()
            ? verdict.isUnverified() ? "unverified" : "ready"
            : "not ready: " + Printable.line(verdict.reason());
    return member
        .drift()
        .toString()
        .replaceFirst("(?m)$", Matcher.quoteReplacement(", " + readiness));
  }
}
