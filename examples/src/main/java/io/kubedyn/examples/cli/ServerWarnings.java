package io.kubedyn.examples.cli;

import io.kubedyn.core.listener.ConnectionListener;
import io.kubedyn.core.listener.RequestEvent;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Prints each of the server's warnings once. */
final class ServerWarnings implements ConnectionListener {
  private final Terminal terminal;
  private final Set<String> printed = ConcurrentHashMap.newKeySet();

  ServerWarnings(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void warning(String text, RequestEvent request) {
    if (printed.add(text)) {
      terminal.note("warning: " + text);
    }
  }
}
