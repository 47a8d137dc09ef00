/** Read, change, write. */
@ParametersAreNonnullByDefault
package io.kubedyn.internal.edit;

import javax.annotation.ParametersAreNonnullByDefault;
