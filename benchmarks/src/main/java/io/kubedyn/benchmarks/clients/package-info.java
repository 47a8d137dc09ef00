/** The same work, written once for each Java client. It runs in the processes that are measured. */
@ParametersAreNonnullByDefault
package io.kubedyn.benchmarks.clients;

import javax.annotation.ParametersAreNonnullByDefault;
