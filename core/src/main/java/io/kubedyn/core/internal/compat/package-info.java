/** Running on the versions of libraries that a host program has chosen. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.internal.compat;

import javax.annotation.ParametersAreNonnullByDefault;
