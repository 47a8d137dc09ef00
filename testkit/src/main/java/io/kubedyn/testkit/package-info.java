/** A real Kubernetes control plane for tests. */
@ParametersAreNonnullByDefault
package io.kubedyn.testkit;

import javax.annotation.ParametersAreNonnullByDefault;
