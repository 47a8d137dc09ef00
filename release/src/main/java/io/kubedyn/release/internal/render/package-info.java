/** Rendering a chart with the helm executable. */
@ParametersAreNonnullByDefault
package io.kubedyn.release.internal.render;

import javax.annotation.ParametersAreNonnullByDefault;
