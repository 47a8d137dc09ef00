/** Listing all kinds. */
@ParametersAreNonnullByDefault
package io.kubedyn.sweep.internal.list;

import javax.annotation.ParametersAreNonnullByDefault;
