/** Reading the live state before an apply, and retrying transient failures. */
@ParametersAreNonnullByDefault
package io.kubedyn.apply.internal.live;

import javax.annotation.ParametersAreNonnullByDefault;
