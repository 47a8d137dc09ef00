/** The connection to a cluster: credentials, deadlines, retries and limits. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.connection;

import javax.annotation.ParametersAreNonnullByDefault;
