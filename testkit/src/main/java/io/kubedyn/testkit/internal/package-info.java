/** What the project's own tests and benchmarks share. Not for users. */
@ParametersAreNonnullByDefault
package io.kubedyn.testkit.internal;

import javax.annotation.ParametersAreNonnullByDefault;
