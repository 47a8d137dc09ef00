/** The order in which objects are applied. */
@ParametersAreNonnullByDefault
package io.kubedyn.apply.internal.order;

import javax.annotation.ParametersAreNonnullByDefault;
