package io.kubedyn.apply.internal.applyset;

import io.kubedyn.core.KubeObject;
import io.kubedyn.core.Names;
import io.kubedyn.internal.fields.ManagedFields;
import io.kubedyn.internal.normalize.SetMarks;
import io.kubedyn.internal.store.Hashes;
import java.util.Set;

/** A prune set's name, and the marks that it leaves in the cluster. Users store these: format 1. */
public record ApplySet(String namespace, String name) {

  public ApplySet {
    Names.checkDnsLabel("the prune set's namespace", namespace);
    Names.checkDnsSubdomain("the prune set's name", name);
  }

  /** As Kubernetes' ApplySet specification derives it from the parent. */
  public String id() {
    return "applyset-" + Hashes.base64(name + "." + namespace + ".ConfigMap.") + "-v1";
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
