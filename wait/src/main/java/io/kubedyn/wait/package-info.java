/** Conditions, and waiting for them by watch or by polling. */
@ParametersAreNonnullByDefault
package io.kubedyn.wait;

import javax.annotation.ParametersAreNonnullByDefault;
