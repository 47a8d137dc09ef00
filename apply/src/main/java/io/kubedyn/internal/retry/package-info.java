/** Tries again after a lost race, or a failure that may pass. */
@ParametersAreNonnullByDefault
package io.kubedyn.internal.retry;

import javax.annotation.ParametersAreNonnullByDefault;
