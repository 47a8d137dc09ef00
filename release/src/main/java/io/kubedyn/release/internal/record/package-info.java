/** Helm's release records, and the decisions that follow from a history of them. */
@ParametersAreNonnullByDefault
package io.kubedyn.release.internal.record;

import javax.annotation.ParametersAreNonnullByDefault;
