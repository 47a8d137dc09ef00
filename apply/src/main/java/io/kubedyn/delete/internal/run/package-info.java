/** Sending deletes, and recording their outcomes. */
@ParametersAreNonnullByDefault
package io.kubedyn.delete.internal.run;

import javax.annotation.ParametersAreNonnullByDefault;
