/** Reading an object's status. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.internal.status;

import javax.annotation.ParametersAreNonnullByDefault;
