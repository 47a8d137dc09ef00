package io.kubedyn.testkit;

import com.google.gson.JsonObject;
import java.util.Map;

/**
 * The default StorageClass, which gives each claim a volume, grows it, and deletes it. Nothing is
 * stored.
 */
final class Provisioner {
  private static final String NAME = "testkit.kubedyn.io";
  private static final String VOLUMES = "/api/v1/persistentvolumes";
  private static final String CLASSES = "/apis/storage.k8s.io/v1/storageclasses";
  private static final String PROVISIONED_BY = "pv.kubernetes.io/provisioned-by";
  private static final int CONFLICT = 409;

  private final Api api;

  private Provisioner(Api api) {
    this.api = api;
  }

  static void start(Api api, Workers workers) {
    api.post(
            CLASSES,
            Map.of(
                "metadata",
                Map.of(
                    "name",
                    "standard",
                    "annotations",
                    Map.of("storageclass.kubernetes.io/is-default-class", "true")),
                "provisioner",
                NAME,
                "allowVolumeExpansion",
                true))
        .requireSuccess();
    Provisioner provisioner = new Provisioner(api);
    new Controller(api, workers, "/api/v1/persistentvolumeclaims?", provisioner::serve).start();
    new Controller(api, workers, VOLUMES + "?", provisioner::reclaim).start();
  }

  /** The controller manager names the provisioner on a claim when it is time to act. */
  private boolean serve(JsonObject claim) {
    if (!Trees.text(claim, "metadata", "annotations", "volume.kubernetes.io/storage-provisioner")
            .equals(NAME)
        || !Trees.text(claim, "metadata", "deletionTimestamp").isEmpty()) {
      return true;
    }
    Map<String, String> size =
        Map.of("storage", Trees.text(claim, "spec", "resources", "requests", "storage"));
    String volume = Trees.text(claim, "spec", "volumeName");
    if (volume.isEmpty()) {
      return provision(claim, size);
    }
    return !Trees.text(claim, "status", "phase").equals("Bound")
        || size.containsValue(Trees.text(claim, "status", "capacity", "storage"))
        || (api.patch(VOLUMES + "/" + volume, Map.of("spec", Map.of("capacity", size))).succeeded()
            && api.patch(
                    Trees.path("persistentvolumeclaims", claim) + "/status",
                    Map.of("status", Map.of("capacity", size)))
                .succeeded());
  }

  private boolean provision(JsonObject claim, Map<String, String> size) {
    String className = Trees.text(claim, "spec", "storageClassName");
    Api.Answer storageClass = api.get(CLASSES + "/" + className);
    if (!storageClass.succeeded()) {
      return false;
    }
    String uid = Trees.text(claim, "metadata", "uid");
    Api.Answer answer =
        api.post(
            VOLUMES,
            Map.of(
                "metadata",
                Map.of("name", "pvc-" + uid, "annotations", Map.of(PROVISIONED_BY, NAME)),
                "spec",
                Map.of(
                    "capacity",
                    size,
                    "accessModes",
                    Trees.object(claim, "spec").get("accessModes"),
                    "volumeMode",
                    Trees.text(claim, "spec", "volumeMode"),
                    "storageClassName",
                    className,
                    "persistentVolumeReclaimPolicy",
                    Trees.text(storageClass.json(), "reclaimPolicy"),
                    "csi",
                    Map.of("driver", NAME, "volumeHandle", uid),
                    "claimRef",
                    Map.of(
                        "apiVersion",
                        "v1",
                        "kind",
                        "PersistentVolumeClaim",
                        "namespace",
                        Trees.text(claim, "metadata", "namespace"),
                        "name",
                        Trees.text(claim, "metadata", "name"),
                        "uid",
                        uid))));
    return answer.succeeded() || answer.status() == CONFLICT;
  }

  private boolean reclaim(JsonObject volume) {
    boolean due =
        Trees.text(volume, "metadata", "annotations", PROVISIONED_BY).equals(NAME)
            && Trees.text(volume, "status", "phase").equals("Released")
            && Trees.text(volume, "spec", "persistentVolumeReclaimPolicy").equals("Delete")
            && Trees.text(volume, "metadata", "deletionTimestamp").isEmpty();
    return !due
        || api.delete(
                VOLUMES + "/" + Trees.text(volume, "metadata", "name"),
                Trees.text(volume, "metadata", "uid"))
            .succeeded();
  }
}
