package io.kubedyn.apply.internal.applyset;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.normalize.SetMarks;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Set;

/** A prune set's name, and the marks that it leaves in the cluster. Users store these: format 1. */
public record ApplySet(String namespace, String name) {

  public ApplySet {
    Names.checkDnsLabel("the prune set's namespace", namespace);
    Names.checkDnsSubdomain("the prune set's name", name);
  }

  /** As Kubernetes' ApplySet specification derives it from the parent. */
  public String id() {
    return "applyset-" + hash(name + "." + namespace + ".ConfigMap.") + "-v1";
  }

  static String hash(String text) {
    try {
      return Base64.getUrlEncoder()
          .withoutPadding()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  /** A label alone proves nothing: controllers copy labels to the objects that they make. */
  public boolean hasMember(KubeObject object, Set<String> managers) {
    return id().equals(object.labels().get(SetMarks.PART_OF))
        && ManagedFields.appliersOf(object, SetMarks.MEMBER_LABEL).stream()
            .anyMatch(managers::contains);
  }

  @Override
  public String toString() {
    return "prune set " + namespace + "/" + name;
  }
}
