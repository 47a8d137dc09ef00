/** The order of objects: stages, waves and dependencies. Nothing here does I/O. */
@ParametersAreNonnullByDefault
package io.kubedyn.internal.order;

import javax.annotation.ParametersAreNonnullByDefault;
