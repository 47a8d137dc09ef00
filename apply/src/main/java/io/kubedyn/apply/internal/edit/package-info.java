/** Read, change, write. */
@ParametersAreNonnullByDefault
package io.kubedyn.apply.internal.edit;

import javax.annotation.ParametersAreNonnullByDefault;
