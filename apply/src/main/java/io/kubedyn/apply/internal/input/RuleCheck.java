package io.kubedyn.apply.internal.input;

import com.google.gson.JsonObject;
import io.kubedyn.apply.internal.write.Match;
import io.kubedyn.apply.internal.write.ObjectRules;
import io.kubedyn.apply.internal.write.WriteRules;
import io.kubedyn.cluster.Cluster;
import io.kubedyn.core.GroupVersionKind;
import io.kubedyn.core.InvalidInputException;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.NotFoundException;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.KindName;
import io.kubedyn.core.internal.status.KindSchema;
import io.kubedyn.core.rest.ResourceClient;
import io.kubedyn.discovery.ServedTypes;
import io.kubedyn.internal.fields.FieldPattern;
import io.kubedyn.internal.normalize.Desired;
import io.kubedyn.internal.order.Bundle;
import io.kubedyn.internal.schema.CrdSchemas;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Refuses a rule that can protect nothing. Such a rule is a typo, and what it was meant for would
 * be overwritten or deleted.
 */
public final class RuleCheck {
  /**
   * The other objects that the same rules are for, as in a plan's other phases.
   *
   * @param incomplete whether there may be more, so that a rule for none of the known ones may
   *     still be right
   */
  public record Others(List<KubeObject> objects, boolean incomplete) {
    public static final Others NONE = new Others(List.of(), false);
  }

  private final Cluster cluster;
  private final WriteRules rules;
  private final Others others;

  public RuleCheck(Cluster cluster, WriteRules rules, Others others) {
    this.cluster = cluster;
    this.rules = rules;
    this.others = others;
  }

  /** Costs requests only for a rule whose kind, object or field the input lacks. */
  public void run(Input input) {
    run(
        Stream.concat(
                input.members().stream().map(Member::object),
                input.hooks().stream().map(Hook::object))
            .toList());
  }

  public void run(List<KubeObject> given) {
    ObjectRules all = rules.objects();
    if (all.named().isEmpty()
        && all.leftToOthers().isEmpty()
        && rules.protection().addedKinds().isEmpty()) {
      return;
    }
    List<KubeObject> objects = Stream.concat(given.stream(), others.objects().stream()).toList();
    if (!others.incomplete()) {
      Stream.concat(
              rules.protection().addedKinds().stream(),
              all.named().stream().flatMap(match -> match.kind().stream()))
          .distinct()
          .forEach(kind -> checkKind(kind, objects));
      all.named()
          .forEach(match -> match.object().ifPresent(ref -> checkObject(ref, match, objects)));
    }
    all.leftToOthers()
        .forEach(
            rule ->
                checkField(
                    rule.getKey(),
                    rule.getValue(),
                    objects.stream().filter(rule.getKey().test()).toList(),
                    new Bundle(objects)));
  }

  private void checkKind(KindName kind, List<KubeObject> objects) {
    boolean inInput =
        objects.stream()
            .anyMatch(
                object ->
                    kind.matches(object.gvk())
                        || (object.gvk().groupKind().equals(Bundle.CRD)
                            && kind.matches(
                                object.string("spec.group").orElse(""),
                                object.string("spec.names.kind").orElse(""))));
    if (!inInput && !mayBeServed(kind)) {
      cluster.distrustDiscovery();
      if (!mayBeServed(kind)) {
        throw new InvalidInputException(
            "a rule names "
                + kind
                + ", but the server has no such kind, and neither has the input; check the name");
      }
    }
  }

  private boolean mayBeServed(KindName kind) {
    ServedTypes served = cluster.mapper().types();
    return served.types().stream().anyMatch(type -> kind.matches(type.gvk()))
        || served.gaps().stream().anyMatch(gap -> kind.toString().endsWith("." + gap.group()));
  }

  private void checkObject(ObjectRef ref, Match match, List<KubeObject> objects) {
    if (objects.stream().noneMatch(match.test())
        && objects.stream()
            .anyMatch(object -> object.gvk().groupKind().equals(ref.gvk().groupKind()))
        && live(KubeObject.of(ref.gvk().apiVersion(), ref.gvk().kind(), ref.name())
                .withNamespace(ref.namespace().orElse(rules.namespace())))
            .isEmpty()) {
      throw new InvalidInputException(
          "a rule names " + ref + ", which neither the input nor the cluster has; check the name");
    }
  }

  private void checkField(
      Match match, FieldPattern field, List<KubeObject> matched, Bundle bundle) {
    if (matched.isEmpty() || matched.stream().anyMatch(field::isIn)) {
      return;
    }
    if (matched.stream().anyMatch(field::isSecretKey)) {
      if ((!others.incomplete() || match.object().isPresent())
          && matched.stream().flatMap(object -> live(object).stream()).noneMatch(field::isIn)) {
        throw field.refusal("no Secret that the rule matches has that key; check its spelling");
      }
    } else if ((!others.incomplete() || match.byName())
        && matched.stream()
            .map(KubeObject::gvk)
            .distinct()
            .noneMatch(gvk -> allows(gvk, field, bundle))) {
      throw field.refusal(
          matched.get(0).gvk().groupKind() + " has no such field; check its spelling");
    }
  }

  /** A kind that is not served yet, or publishes no schema, may have any field. */
  private boolean allows(GroupVersionKind gvk, FieldPattern field, Bundle bundle) {
    try {
      return bundle
          .crdOf(gvk)
          .map(crd -> new KindSchema(CrdSchemas.schema(crd, gvk.version()), new JsonObject()))
          .or(() -> KindSchema.read(cluster.connection(), gvk))
          .map(schema -> schema.allows(field.keys()))
          .orElse(true);
    } catch (NotFoundException e) {
      return true;
    }
  }

  private Optional<KubeObject> live(KubeObject object) {
    return cluster
        .typeInAnyVersion(object.gvk())
        .flatMap(
            type ->
                ResourceClient.of(cluster.connection(), type)
                    .beside(Desired.placed(object, type.isNamespaced(), rules.namespace()).ref())
                    .get(object.name()));
  }
}
