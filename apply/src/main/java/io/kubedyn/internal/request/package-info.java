/** The requests that delete one object, and read it again. */
@ParametersAreNonnullByDefault
package io.kubedyn.internal.request;

import javax.annotation.ParametersAreNonnullByDefault;
