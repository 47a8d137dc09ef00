/** Keeping Secrets' values out of all that is shown. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.internal.secret;

import javax.annotation.ParametersAreNonnullByDefault;
