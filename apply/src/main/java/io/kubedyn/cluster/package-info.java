/** One target: its connection, and what is known of it. */
@ParametersAreNonnullByDefault
package io.kubedyn.cluster;

import javax.annotation.ParametersAreNonnullByDefault;
