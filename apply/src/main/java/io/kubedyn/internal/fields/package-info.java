/** Who manages each field, and what an apply would change. */
@ParametersAreNonnullByDefault
package io.kubedyn.internal.fields;

import javax.annotation.ParametersAreNonnullByDefault;
