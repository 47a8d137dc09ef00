/** A small operator, for Websites. */
@ParametersAreNonnullByDefault
package io.kubedyn.examples.operator;

import javax.annotation.ParametersAreNonnullByDefault;
