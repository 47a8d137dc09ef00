/** What a connection tells of its work, for tracing, metrics and warnings. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.listener;

import javax.annotation.ParametersAreNonnullByDefault;
