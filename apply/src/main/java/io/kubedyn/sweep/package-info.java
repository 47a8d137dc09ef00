/** Listing and watching across all kinds. */
@ParametersAreNonnullByDefault
package io.kubedyn.sweep;

import javax.annotation.ParametersAreNonnullByDefault;
