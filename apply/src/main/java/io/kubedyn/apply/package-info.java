/** Applying a set of objects, and the report of what happened. */
@ParametersAreNonnullByDefault
package io.kubedyn.apply;

import javax.annotation.ParametersAreNonnullByDefault;
