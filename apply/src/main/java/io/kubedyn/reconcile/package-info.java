/** An owner's components, converged in one pass: the loop that every operator needs. */
@ParametersAreNonnullByDefault
package io.kubedyn.reconcile;

import javax.annotation.ParametersAreNonnullByDefault;
