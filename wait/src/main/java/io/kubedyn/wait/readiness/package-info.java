/** Pure rules from an object of any kind to its state. Start at {@link Readiness}. */
@ParametersAreNonnullByDefault
package io.kubedyn.wait.readiness;

import javax.annotation.ParametersAreNonnullByDefault;
