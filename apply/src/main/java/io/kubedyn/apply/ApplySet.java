package io.kubedyn.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubedyn.core.FieldPath;
import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.core.ObjectRef;
import io.kubedyn.core.internal.json.Json;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Set;

/** A prune set's name, and the marks that it leaves in the cluster. Users store these: format 1. */
record ApplySet(String namespace, String name) {
  static final String PART_OF = "applyset.kubernetes.io/part-of";
  static final FieldPath MEMBER_LABEL = FieldPath.of("metadata", "labels", PART_OF);
  static final String ID = "applyset.kubernetes.io/id";
  static final String OPT_OUT = "kubedyn.io/prune";

  ApplySet {
    Names.checkDnsLabel("the prune set's namespace", namespace);
    Names.checkDnsSubdomain("the prune set's name", name);
  }

  /** As Kubernetes' ApplySet specification derives it from the parent. */
  String id() {
    try {
      byte[] digest =
          MessageDigest.getInstance("SHA-256")
              .digest((name + "." + namespace + ".ConfigMap.").getBytes(UTF_8));
      return "applyset-" + Base64.getUrlEncoder().withoutPadding().encodeToString(digest) + "-v1";
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  boolean isParent(ObjectRef ref) {
    return Identity.of(ref).equals(new Identity("ConfigMap", namespace, name));
  }

  /** Whether this is the parent's namespace. */
  boolean isHome(ObjectRef ref) {
    return ref.gvk().groupKind().equals("Namespace") && ref.name().equals(namespace);
  }

  /** A label alone proves nothing: controllers copy labels to the objects that they make. */
  boolean hasMember(KubeObject object, Set<String> managers) {
    return id().equals(object.labels().get(PART_OF))
        && ManagedFields.entries(object).stream()
            .anyMatch(
                entry ->
                    managers.stream().anyMatch(manager -> FieldSet.appliedBy(manager).test(entry))
                        && Json.at(entry, "fieldsV1", "f:metadata", "f:labels", "f:" + PART_OF)
                            != null);
  }

  @Override
  public String toString() {
    return "prune set " + namespace + "/" + name;
  }
}
