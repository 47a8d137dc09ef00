/** Text for people to read. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.internal.text;

import javax.annotation.ParametersAreNonnullByDefault;
