/** The values that every part of kubedyn speaks in, and the exceptions that it throws. */
@ParametersAreNonnullByDefault
package io.kubedyn.core;

import javax.annotation.ParametersAreNonnullByDefault;
