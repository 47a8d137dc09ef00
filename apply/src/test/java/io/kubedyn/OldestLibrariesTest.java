package io.kubedyn;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.AccessTarget;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The compiled classes link against the oldest supported version of each library. */
class OldestLibrariesTest {
  private static final Pattern LIBRARY =
      Pattern.compile(
          "(com\\.google\\.gson|org\\.yaml|okhttp3|okio|io\\.kubernetes|org\\.slf4j|kotlin)\\..*");

  @Test
  void everyClassMethodAndFieldThatIsUsedExistsThere() throws IOException {
    JavaClasses classes =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.kubedyn");
    List<URL> jars = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("target", "oldest"))) {
      for (Path jar : files.toList()) {
        jars.add(jar.toUri().toURL());
      }
    }
    try (URLClassLoader oldest =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      assertThat(
              classes.stream()
                  .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                  .map(dependency -> dependency.getTargetClass().getBaseComponentType().getName())
                  .filter(LIBRARY.asMatchPredicate())
                  .distinct())
          .hasSizeGreaterThan(40)
          .filteredOn(name -> oldest.getResource(name.replace('.', '/') + ".class") == null)
          .isEmpty();
      assertThat(
              classes.stream()
                  .flatMap(type -> type.getAccessesFromSelf().stream())
                  .filter(access -> LIBRARY.matcher(access.getTargetOwner().getName()).matches()))
          .hasSizeGreaterThan(500)
          .filteredOn(access -> !exists(access.getTarget(), oldest))
          .map(JavaAccess::getDescription)
          .isEmpty();
    }
  }

  /** By name, parameters and result, as the JVM links. */
  private static boolean exists(AccessTarget target, ClassLoader loader) {
    try {
      Class<?> owner = Class.forName(target.getOwner().getName(), false, loader);
      if (!(target instanceof AccessTarget.CodeUnitAccessTarget call)) {
        return Stream.of(owner.getFields())
            .anyMatch(field -> field.getName().equals(target.getName()));
      }
      List<String> parameters =
          call.getRawParameterTypes().stream().map(JavaClass::getName).toList();
      Stream<? extends Executable> candidates =
          call.getName().equals("<init>")
              ? Stream.of(owner.getDeclaredConstructors())
              : Stream.of(owner.getMethods(), Object.class.getMethods())
                  .flatMap(Stream::of)
                  .filter(
                      method ->
                          method.getName().equals(call.getName())
                              && method
                                  .getReturnType()
                                  .getName()
                                  .equals(call.getRawReturnType().getName()));
      return candidates.anyMatch(
          candidate ->
              Stream.of(candidate.getParameterTypes())
                  .map(Class::getName)
                  .toList()
                  .equals(parameters));
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
