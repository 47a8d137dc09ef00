/** The list-then-watch loop. Not part of the API. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.internal.watch;

import javax.annotation.ParametersAreNonnullByDefault;
