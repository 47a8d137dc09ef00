/** Who manages each field, and what an apply would change. */
@ParametersAreNonnullByDefault
package io.kubedyn.apply.internal.fields;

import javax.annotation.ParametersAreNonnullByDefault;
