/** The calls that change a release, on top of the engine. */
@ParametersAreNonnullByDefault
package io.kubedyn.release.internal.run;

import javax.annotation.ParametersAreNonnullByDefault;
