/**
 * Small programs that each show one use of the library. Each takes its cluster from {@code
 * KUBECONFIG}.
 */
@ParametersAreNonnullByDefault
package io.kubedyn.examples.recipes;

import javax.annotation.ParametersAreNonnullByDefault;
