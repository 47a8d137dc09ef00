package io.kubedyn;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.toSet;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.lang.conditions.ArchConditions;
import io.kubedyn.core.Internal;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArchitectureTest {
  private static final String ROOT = "(root)";

  /** Each layer may use the layers that it points at, and whatever those may use. */
  private static final Map<String, List<String>> ARROWS =
      Map.ofEntries(
          Map.entry(ROOT, List.of("resource", "plan", "reconcile")),
          Map.entry("release", List.of("apply")),
          Map.entry("operator", List.of("reconcile")),
          Map.entry("kcp", List.of("plan")),
          Map.entry("resource", List.of("apply")),
          Map.entry("plan", List.of("apply")),
          Map.entry("reconcile", List.of("apply")),
          Map.entry("apply", List.of("delete")),
          Map.entry("delete", List.of("internal")),
          Map.entry("sweep", List.of("cluster")),
          Map.entry("internal", List.of("sweep")),
          Map.entry("cluster", List.of("discovery", "wait")),
          Map.entry("discovery", List.of("core")),
          Map.entry("wait", List.of("core")),
          Map.entry("core", List.of()),
          Map.entry("testkit", List.of()));

  private static final Pattern MUTABLE_CLASS =
      Pattern.compile(
          "java\\.util\\.concurrent\\.(?!locks).*|java\\.util\\.(Array|Linked|Hash|Tree|Enum|WeakHash|IdentityHash)\\w*(List|Set|Map|Deque)"
              + "|java\\.lang\\.(.*ThreadLocal.*|StringBuilder)");

  static Stream<String> layers() {
    return ARROWS.keySet().stream().sorted();
  }

  @ParameterizedTest
  @MethodSource("layers")
  void dependenciesFollowTheArrows(String layer) {
    Set<String> allowed = reachableFrom(layer).collect(toSet());

    noClasses()
        .that(describe("are in " + layer, (JavaClass type) -> layerOf(type).equals(layer)))
        .should()
        .dependOnClassesThat(
            describe(
                "are kubedyn's and outside " + allowed,
                (JavaClass type) ->
                    type.getPackageName().startsWith("io.kubedyn")
                        && !allowed.contains(layerOf(type))))
        .allowEmptyShould(true)
        .check(Codebase.CLASSES);
  }

  @Test
  void everyClassIsInALayer() {
    classes()
        .should(
            ArchConditions.be(
                describe(
                    "in a layer of the design",
                    (JavaClass type) -> ARROWS.containsKey(layerOf(type)))))
        .check(Codebase.CLASSES);
  }

  @Test
  void packagesHaveNoCycle() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(Codebase.CLASSES);
  }

  @Test
  void theEngineDoesNotKnowThePublicTypesThatWrapIt() {
    noClasses()
        .that()
        .resideInAnyPackage("io.kubedyn.apply.internal..", "io.kubedyn.delete.internal..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.kubedyn.apply", "io.kubedyn.delete")
        .check(Codebase.CLASSES);
  }

  @Test
  void theReconcilerAndTheHandlesDoNotReachIntoTheEngine() {
    noClasses()
        .that()
        .resideInAnyPackage("io.kubedyn.reconcile..", "io.kubedyn.resource..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.kubedyn.apply.internal..")
        .check(Codebase.CLASSES);
  }

  @Test
  void plannersSendNoRequest() {
    noClasses()
        .that()
        .resideInAnyPackage("io.kubedyn.apply.internal.steps", "io.kubedyn.internal.order")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.kubedyn.cluster", "io.kubedyn.core.rest", "io.kubedyn.core.connection")
        .check(Codebase.CLASSES);
  }

  @Test
  void nothingImportsKube() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Kube.class)
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Kube.class)
        .check(Codebase.CLASSES);
  }

  @Test
  void kcpUsesOnlyPublicExtensionPoints() {
    noClasses()
        .that()
        .resideInAPackage("io.kubedyn.kcp..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.kubedyn..internal..").or(annotatedWith(Internal.class)))
        .orShould()
        .accessTargetWhere(target(annotatedWith(Internal.class)))
        .allowEmptyShould(true)
        .check(Codebase.CLASSES);
  }

  @Test
  void thereIsNoStaticMutableState() {
    fields()
        .that()
        .areStatic()
        .and()
        .doNotHaveModifier(JavaModifier.SYNTHETIC)
        .should()
        .beFinal()
        .andShould(
            ArchConditions.have(
                describe("an immutable value", (JavaField field) -> !holdsMutableValue(field))))
        .check(Codebase.CLASSES);
  }

  /** Knows the JDK's usual containers. Locks pass, and so does a private array, as a table. */
  private static boolean holdsMutableValue(JavaField field) {
    if (field.getRawType().isArray()) {
      return !field.getModifiers().contains(JavaModifier.PRIVATE);
    }
    try {
      Field reflected = field.reflect();
      reflected.setAccessible(true);
      Object value = reflected.get(null);
      return value != null && MUTABLE_CLASS.matcher(value.getClass().getName()).matches();
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot read " + field, e);
    }
  }

  private static Stream<String> reachableFrom(String layer) {
    return Stream.concat(
        Stream.of(layer), ARROWS.get(layer).stream().flatMap(ArchitectureTest::reachableFrom));
  }

  private static String layerOf(JavaClass type) {
    String[] parts = type.getPackageName().split("\\.", -1);
    return parts.length > 2 ? parts[2] : ROOT;
  }
}
