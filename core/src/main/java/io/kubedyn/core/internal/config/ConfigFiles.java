package io.kubedyn.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubedyn.core.ConfigException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import javax.annotation.Nullable;

/** Reads and writes the small files that hold credentials. */
final class ConfigFiles {
  private static final int MAX_MEGABYTES = 32;

  private ConfigFiles() {}

  /** The file's bytes. An error calls the file {@code what}. */
  static byte[] read(Path file, String what) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] content = in.readNBytes(MAX_MEGABYTES << 20);
      if (in.read() >= 0) {
        throw new IOException("it is larger than " + MAX_MEGABYTES + " MB");
      }
      return content;
    } catch (IOException e) {
      if (file.toString().contains("-----BEGIN") || file.toString().length() > 255) {
        // Most likely a key or token, pasted where its path belongs.
        throw new ConfigException(what + " cannot be read: it must be a path, not the content");
      }
      throw new ConfigException(what + " " + file + " cannot be read: " + reason(e), e);
    }
  }

  /** The file's text, without a byte order mark or the white space round it. */
  static String readText(Path file, String what) {
    return new String(read(file, what), UTF_8).replace("\uFEFF", "").strip();
  }

  /** Replaces the file in one step by one that only its owner could ever read. */
  static void writePrivate(Path file, String text) {
    write(file, text, null);
  }

  /** Replaces the content in one step. The mode, the owner and any links to the file stay. */
  static void rewrite(Path file, String text) throws IOException {
    Path real = file.toRealPath();
    // A rename would get round the file's own mode.
    if (!Files.isWritable(real)) {
      throw new IOException("it is read-only");
    }
    PosixFileAttributeView view = Files.getFileAttributeView(real, PosixFileAttributeView.class);
    write(real, text, view == null ? null : view.readAttributes());
  }

  private static void write(Path file, String text, @Nullable PosixFileAttributes kept) {
    Path target = file.toAbsolutePath();
    Path folder = target.getParent();
    try {
      if (folder == null || Files.isDirectory(target)) {
        throw new IOException("it is a folder");
      }
      // A temporary file is created with mode 0600.
      Path draft = Files.createTempFile(folder, ".kubeconfig", ".tmp");
      try {
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
          Channels.newOutputStream(channel).write(text.getBytes(UTF_8));
          channel.force(true);
        }
        if (kept != null) {
          PosixFileAttributeView view =
              Files.getFileAttributeView(draft, PosixFileAttributeView.class);
          PosixFileAttributes given = view.readAttributes();
          if (!given.owner().equals(kept.owner())) {
            view.setOwner(kept.owner());
          }
          if (!given.group().equals(kept.group())) {
            view.setGroup(kept.group());
          }
          view.setPermissions(kept.permissions());
        }
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      String why = e instanceof NoSuchFileException ? "its folder does not exist" : reason(e);
      throw new ConfigException("The kubeconfig " + file + " cannot be written: " + why, e);
    }
  }

  private static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "it does not exist";
    }
    return e instanceof AccessDeniedException ? "permission denied" : "" + e.getMessage();
  }
}
