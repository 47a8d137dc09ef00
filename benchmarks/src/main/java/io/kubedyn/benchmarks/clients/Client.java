package io.kubedyn.benchmarks.clients;

import java.nio.file.Path;

/** The work that is measured. Each method returns how many objects it dealt with. */
interface Client {
  int THREADS = 16;
  int PAGE = 500;
  String MANAGER = "bench";

  /** On all our ConfigMaps, and not on the one that a controller puts in each namespace. */
  String LABEL = "app=bench";

  /** Applies the objects of a YAML file, server-side. */
  long apply(String namespace, Path file) throws Exception;

  /** Gets one ConfigMap. */
  long get(String namespace, String name) throws Exception;

  /** Returns when every labelled ConfigMap has this value under the key {@code state}. */
  long await(String namespace, String state) throws Exception;

  /** Lists a label in all namespaces, across the kinds of a {@link ListedKind} file. */
  long sweep(String selector, Path kinds) throws Exception;

  /** Reads every ConfigMap of the namespace, a page at a time. */
  long stream(String namespace) throws Exception;
}
