/** Sorts an input into members and hooks, and checks it before anything is written. */
@ParametersAreNonnullByDefault
package io.kubedyn.apply.internal.input;

import javax.annotation.ParametersAreNonnullByDefault;
