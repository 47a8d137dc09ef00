/** The entry point of kubedyn. Start at {@link io.kubedyn.Kube}. */
@ParametersAreNonnullByDefault
package io.kubedyn;

import javax.annotation.ParametersAreNonnullByDefault;
