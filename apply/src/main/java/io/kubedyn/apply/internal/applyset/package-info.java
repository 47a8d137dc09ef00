/** Prune sets: their parent, their members and their marks. */
@ParametersAreNonnullByDefault
package io.kubedyn.apply.internal.applyset;

import javax.annotation.ParametersAreNonnullByDefault;
