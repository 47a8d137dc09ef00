package io.kubedyn;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;

/** The classes of the library modules, without their tests. Read once, since it is slow. */
final class Codebase {
  static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/kubedyn/examples/"))
          .importPackages("io.kubedyn");

  private Codebase() {}

  static String moduleOf(Class<?> type) {
    return Stream.of("core", "discovery", "wait", "release", "operator", "testkit")
        .filter(module -> type.getName().startsWith("io.kubedyn." + module + "."))
        .findFirst()
        .orElse("apply");
  }
}
