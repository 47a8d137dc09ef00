/** What the engine needs from whatever records the members of a bundle. */
@ParametersAreNonnullByDefault
package io.kubedyn.apply.internal.inventory;

import javax.annotation.ParametersAreNonnullByDefault;
