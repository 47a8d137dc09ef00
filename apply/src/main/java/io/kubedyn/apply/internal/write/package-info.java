/** Writes one object: reads it, decides what to send, and repairs or recreates it. */
@ParametersAreNonnullByDefault
package io.kubedyn.apply.internal.write;

import javax.annotation.ParametersAreNonnullByDefault;
