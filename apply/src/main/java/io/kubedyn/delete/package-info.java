/** Deletion, and waiting for dependents. */
@ParametersAreNonnullByDefault
package io.kubedyn.delete;

import javax.annotation.ParametersAreNonnullByDefault;
