/** Finds out what a server serves. Start at {@link io.kubedyn.discovery.RestMapper}. */
@ParametersAreNonnullByDefault
package io.kubedyn.discovery;

import javax.annotation.ParametersAreNonnullByDefault;
