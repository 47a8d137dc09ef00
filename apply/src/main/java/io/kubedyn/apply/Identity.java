package io.kubedyn.apply;

import io.kubedyn.core.ObjectRef;

/** What makes two manifests the same object, whatever version each is written in. */
record Identity(String groupKind, String namespace, String name) {
  static Identity of(ObjectRef ref) {
    return new Identity(ref.gvk().groupKind(), ref.namespace().orElse(""), ref.name());
  }
}
