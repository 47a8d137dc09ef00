/** One Kubernetes API: its connection, and the cache of the kinds that it serves. */
@ParametersAreNonnullByDefault
package io.kubedyn.cluster;

import javax.annotation.ParametersAreNonnullByDefault;
