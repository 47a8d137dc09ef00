/** What the waits share with the rest of the library. */
@ParametersAreNonnullByDefault
package io.kubedyn.wait.internal;

import javax.annotation.ParametersAreNonnullByDefault;
