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
 *
 * <p><b>Values.</b>
 *
 * <p>A value means what it means to kubectl 1.34. Quote it to keep it a string.
 *
 * <table>
 * <caption>Written and read as</caption>
 * <tr><th>written</th><th>read as</th></tr>
 * <tr><td>{@code y}, {@code yes}, {@code on}; {@code n}, {@code no}, {@code off} (also {@code Yes}, {@code YES})</td><td>{@code true}; {@code false}</td></tr>
 * <tr><td>{@code 0644}, {@code 0o644}, {@code 089}, {@code 0x1F}, {@code 1_000}</td><td>420, 420, 89, 31, 1000</td></tr>
 * <tr><td>{@code 1.0}, {@code 1e3}</td><td>1, 1000</td></tr>
 * <tr><td>an integer beyond 64 bits, signed</td><td>the nearest double</td></tr>
 * <tr><td>{@code 2024-01-15}, {@code 12:30:45}</td><td>strings</td></tr>
 * <tr><td>{@code .inf}, {@code .nan}</td><td>an error, since JSON has neither</td></tr>
 * <tr><td>{@code !!binary aGk=}</td><td>{@code "hi"}</td></tr>
 * <tr><td>the keys {@code on}, {@code 0644}</td><td>{@code "true"}, {@code "420"}</td></tr>
 * <tr><td>a repeated key</td><td>the last value</td></tr>
 * <tr><td>{@code <<: *defaults}</td><td>replaces the keys before it, and is replaced by those after it</td></tr>
 * <tr><td><code>&#123;&#123; &#125;&#125;</code> in quotes, in a block, or after the start of a bare value</td><td>text</td></tr>
 * </table>
 *
 * <p><b>Differences from kubectl.</b>
 *
 * <table>
 * <caption>Input and kubectl and here</caption>
 * <tr><th>input</th><th>kubectl</th><th>here</th></tr>
 * <tr><td>two YAML objects with no {@code ---} between them</td><td>keeps only the second</td><td>an error</td></tr>
 * <tr><td>a key indented with a no-break space</td><td>takes the space into the key</td><td>an error</td></tr>
 * <tr><td>{@code items} in a kind that does not end in {@code List}, or in a named {@code …List} whose items have no {@code metadata}</td><td>a list</td><td>one object</td></tr>
 * <tr><td>directives, content after {@code ---} on its line, <code>\/</code> or an escaped surrogate pair in YAML, a tab after {@code -}</td><td>an error</td><td>read</td></tr>
 * <tr><td>a tab in the indentation of a bare value's second line; {@code |#} with no space before the comment</td><td>read</td><td>an error</td></tr>
 * </table>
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
   *
   * <p>{@code toYaml} writes YAML that reads back the same, here and in kubectl. Keys are sorted
   * and lines are never folded. Text of several lines is a literal block, unless it is blank or has
   * a character that needs an escape. Comments and anchors are not kept, and a Secret's values are
   * included.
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
