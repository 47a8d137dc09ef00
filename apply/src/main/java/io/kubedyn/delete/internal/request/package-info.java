/** The requests that delete one object, and read it again. */
@ParametersAreNonnullByDefault
package io.kubedyn.delete.internal.request;

import javax.annotation.ParametersAreNonnullByDefault;
