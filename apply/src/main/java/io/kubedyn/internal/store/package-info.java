/** How the library stores things of its own in a cluster. */
@ParametersAreNonnullByDefault
package io.kubedyn.internal.store;

import javax.annotation.ParametersAreNonnullByDefault;
