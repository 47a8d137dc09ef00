/** Turning objects as written into the form that is sent and compared. */
@ParametersAreNonnullByDefault
package io.kubedyn.internal.normalize;

import javax.annotation.ParametersAreNonnullByDefault;
