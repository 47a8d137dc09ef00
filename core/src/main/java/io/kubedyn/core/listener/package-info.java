/** Events about a connection's operations and requests, for tracing, metrics and warnings. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.listener;

import javax.annotation.ParametersAreNonnullByDefault;
