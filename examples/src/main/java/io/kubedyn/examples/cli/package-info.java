/** The example command line: a file for each verb, on the public API alone. */
@ParametersAreNonnullByDefault
package io.kubedyn.examples.cli;

import javax.annotation.ParametersAreNonnullByDefault;
