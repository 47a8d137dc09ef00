/** Carries out an install, rollback, prune or uninstall on a cluster, and fills its journal. */
@ParametersAreNonnullByDefault
package io.kubedyn.apply.internal.run;

import javax.annotation.ParametersAreNonnullByDefault;
