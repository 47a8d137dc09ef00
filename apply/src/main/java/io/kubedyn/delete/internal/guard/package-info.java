/**
 * What may be deleted, and in which order: the one path for prunes, uninstalls, sweeps and
 * recreation.
 */
@ParametersAreNonnullByDefault
package io.kubedyn.delete.internal.guard;

import javax.annotation.ParametersAreNonnullByDefault;
