package io.kubedyn.core.manifest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.internal.yaml.DocumentException;
import io.kubedyn.core.internal.yaml.Documents;
import io.kubedyn.core.internal.yaml.YamlWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/**
 * Reads YAML and JSON into objects, and writes objects as YAML. Every value is read as kubectl
 * reads it, lists are unpacked into their items, and each object remembers its {@linkplain
 * KubeObject#origin() file and line}.
 *
 * <pre>{@code
 * List<KubeObject> objects = Manifests.read(Path.of("deploy"));
 * String yaml = Manifests.toYaml(objects);
 * }</pre>
 *
 * <p>A read sends no request to a cluster. It returns all objects in order, in an unmodifiable
 * list, or throws a {@link ManifestException}. One file may hold 32 MiB, nested 256 levels deep.
 */
public final class Manifests {
  private Manifests() {}

  /**
   * Reads a file, or all manifests in a folder and its subfolders, in the order of their names. In
   * a folder, only {@code .yaml}, {@code .yml} and {@code .json} files are read, names that begin
   * with a dot are skipped, links are followed, and no file is read twice.
   *
   * @param path a file with any name, or a folder
   * @return the objects, in order
   * @throws ManifestException if a file is unreadable or invalid, or a folder has no such files
   */
  public static List<KubeObject> read(Path path) {
    List<Path> files = Files.isDirectory(path) ? Folders.manifestsIn(path) : List.of(path);
    return files.stream().flatMap(file -> read(Source.of(file)).stream()).toList();
  }

  /**
   * Reads a stream to its end, and does not close it.
   *
   * @param stream YAML or JSON
   * @param name the name of the stream in origins and error messages, such as {@code stdin}
   * @return the objects, in order
   * @throws ManifestException if the stream is unreadable or invalid
   */
  public static List<KubeObject> read(InputStream stream, String name) {
    requireNonNull(name, "name");
    try {
      return Unpacker.objectsOf(Documents.read(stream, name), name);
    } catch (DocumentException e) {
      throw new ManifestException(name, e);
    } catch (IOException e) {
      throw ManifestException.unreadable(name, e);
    }
  }

  /**
   * Parses text. Origins and error messages call it {@code <string>}.
   *
   * @param text YAML or JSON, with any number of documents
   * @return the objects, in order
   * @throws ManifestException if the text is invalid
   */
  public static List<KubeObject> parse(String text) {
    String name = "<string>";
    try {
      return Unpacker.objectsOf(Documents.read(text, name), name);
    } catch (DocumentException e) {
      throw new ManifestException(name, e);
    }
  }

  /**
   * As {@link #fromClasspath(String, ClassLoader)}, with the thread's context class loader.
   *
   * @param resource a path from the root of the classpath, such as {@code deploy/crds}
   * @return the objects, in order
   * @throws ManifestException if the resource is missing, unreadable or invalid
   */
  public static List<KubeObject> fromClasspath(String resource) {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    return fromClasspath(resource, context != null ? context : Manifests.class.getClassLoader());
  }

  /**
   * Reads a file or a folder from the first classpath entry that has it, which may be a jar.
   *
   * @param resource a path from the root of the classpath, such as {@code deploy/crds}
   * @param loader the class loader to search
   * @return the objects, in order
   * @throws ManifestException if there is no such resource, or as {@link #read(Path)} does
   */
  public static List<KubeObject> fromClasspath(String resource, ClassLoader loader) {
    return Classpath.manifestsAt(resource, loader).stream()
        .flatMap(source -> read(source).stream())
        .toList();
  }

  /**
   * Writes one document for each object, with {@code ---} between them. They read back the same,
   * here and in kubectl. Keys are sorted, no line is folded, and text of several lines is a literal
   * block where that is safe. A Secret's values are included.
   */
  public static String toYaml(Collection<KubeObject> objects) {
    return objects.stream()
        .map(object -> YamlWriter.write(object.toJsonTree()))
        .collect(joining("---\n"));
  }

  private static List<KubeObject> read(Source source) {
    try (InputStream stream = source.opener().open()) {
      return read(stream, source.name());
    } catch (IOException e) {
      throw ManifestException.unreadable(source.name(), e);
    }
  }
}
