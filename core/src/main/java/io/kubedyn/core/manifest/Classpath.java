package io.kubedyn.core.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Finds the manifests that a classpath resource stands for. */
final class Classpath {
  private static final String PREFIX = "classpath:";

  private Classpath() {}

  static List<Source> manifestsAt(String resource, ClassLoader loader) {
    String path = resource.replaceAll("^/+|/+$", "");
    String name = PREFIX + path;
    URL url = path.isEmpty() ? null : loader.getResource(path);
    if (url == null) {
      throw new ManifestException(name, "no such file or folder on the classpath", null);
    }
    try {
      if (url.getProtocol().equals("file")) {
        Path file = Path.of(url.toURI());
        return Files.isDirectory(file) ? inFolder(file, name) : List.of(source(name, url));
      }
      if (connect(url) instanceof JarURLConnection connection) {
        try (JarFile jar = connection.getJarFile()) {
          JarEntry entry = jar.getJarEntry(connection.getEntryName());
          if (entry != null && entry.isDirectory()) {
            return inJar(
                jar, // Spring Boot's loader leaves the slash off a folder's name.
                entry.getName().replaceFirst("/?$", "/"),
                url,
                name);
          }
        }
      } else if (!Folders.isManifest(path)) {
        // It may be a folder, which would read as empty.
        throw new ManifestException(
            name, "this class loader cannot list folders; name a .yaml, .yml or .json file", null);
      }
      return List.of(source(name, url));
    } catch (IOException e) {
      throw ManifestException.unreadable(name, e);
    } catch (URISyntaxException e) {
      throw new ManifestException(name, "its class loader gave a malformed address", e);
    }
  }

  private static List<Source> inFolder(Path folder, String name) {
    List<Source> sources = new ArrayList<>();
    for (Path file : Folders.manifestsIn(folder)) {
      String below =
          folder.relativize(file).toString().replace(folder.getFileSystem().getSeparator(), "/");
      sources.add(new Source(name + "/" + below, () -> Files.newInputStream(file)));
    }
    return sources;
  }

  private static List<Source> inJar(JarFile jar, String folder, URL url, String name) {
    List<Source> sources =
        jar.stream()
            .map(JarEntry::getName)
            .filter(entry -> entry.startsWith(folder) && Folders.isManifest(entry))
            .map(entry -> entry.substring(folder.length()).split("/"))
            .filter(steps -> Stream.of(steps).noneMatch(Folders::isHidden))
            .sorted(Arrays::compare)
            .map(steps -> String.join("/", steps))
            .map(
                below ->
                    new Source(
                        name + "/" + below, () -> connect(child(url, below)).getInputStream()))
            .toList();
    if (sources.isEmpty()) {
      throw Folders.noManifests(name);
    }
    return sources;
  }

  private static URL child(URL folder, String below) throws IOException {
    String escaped = URLEncoder.encode(below, UTF_8).replace("+", "%20").replace("%2F", "/");
    return new URL(folder, folder.toExternalForm().replaceFirst("/?$", "/") + escaped);
  }

  private static Source source(String name, URL url) {
    return new Source(name, () -> connect(url).getInputStream());
  }

  /** A cached connection would share its jar with others, and keep it open for good. */
  private static URLConnection connect(URL url) throws IOException {
    URLConnection connection = url.openConnection();
    connection.setUseCaches(false);
    return connection;
  }
}
