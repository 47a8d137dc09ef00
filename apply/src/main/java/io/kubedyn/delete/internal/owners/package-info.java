/** Who owns whom, and following a deletion through the dependents. */
@ParametersAreNonnullByDefault
package io.kubedyn.delete.internal.owners;

import javax.annotation.ParametersAreNonnullByDefault;
