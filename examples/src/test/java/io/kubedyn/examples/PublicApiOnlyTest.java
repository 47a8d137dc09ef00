package io.kubedyn.examples;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.kubedyn.core.Internal;
import org.junit.jupiter.api.Test;

class PublicApiOnlyTest {
  @Test
  void theExamplesUseNothingInternal() {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.kubedyn..internal..").or(annotatedWith(Internal.class)))
        .orShould()
        .accessTargetWhere(target(annotatedWith(Internal.class)))
        .check(
            new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("io.kubedyn.examples"));
  }
}
