/** Finding the pods of an object, and reading their logs. */
@ParametersAreNonnullByDefault
package io.kubedyn.internal.logs;

import javax.annotation.ParametersAreNonnullByDefault;
