/** Conditions and readiness rules in CEL. They need the optional dependency {@code dev.cel:cel}. */
@ParametersAreNonnullByDefault
package io.kubedyn.wait.cel;

import javax.annotation.ParametersAreNonnullByDefault;
