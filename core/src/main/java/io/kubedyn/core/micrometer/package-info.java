/**
 * Metrics and traces through Micrometer. Needs the optional dependency {@code
 * micrometer-observation}.
 */
@ParametersAreNonnullByDefault
package io.kubedyn.core.micrometer;

import javax.annotation.ParametersAreNonnullByDefault;
