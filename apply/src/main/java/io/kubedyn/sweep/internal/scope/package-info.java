/** Which types and namespaces an operation across all kinds covers. */
@ParametersAreNonnullByDefault
package io.kubedyn.sweep.internal.scope;

import javax.annotation.ParametersAreNonnullByDefault;
