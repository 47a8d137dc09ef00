/** An operator in one call. Start with {@link io.kubedyn.operator.Operator}. */
@ParametersAreNonnullByDefault
package io.kubedyn.operator;

import javax.annotation.ParametersAreNonnullByDefault;
