/** The harness: it starts control planes and contenders, and prints what it measured. */
@ParametersAreNonnullByDefault
package io.kubedyn.benchmarks;

import javax.annotation.ParametersAreNonnullByDefault;
