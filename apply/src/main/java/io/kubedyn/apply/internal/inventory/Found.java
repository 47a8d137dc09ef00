package io.kubedyn.apply.internal.inventory;

import io.kubedyn.core.KubeObject;
import io.kubedyn.internal.order.Identity;
import java.util.List;
import java.util.Set;

/**
 * What a call has read of its own input, before its first write.
 *
 * @param existing the objects that exist
 * @param installed those of them that show that the bundle is installed, since an uninstall would
 *     not have left them
 */
public record Found(Set<Identity> existing, List<KubeObject> installed) {}
