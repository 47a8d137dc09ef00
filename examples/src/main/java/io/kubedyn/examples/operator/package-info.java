/** A small operator: the official client says when to reconcile a Website, and kubedyn does it. */
@ParametersAreNonnullByDefault
package io.kubedyn.examples.operator;

import javax.annotation.ParametersAreNonnullByDefault;
