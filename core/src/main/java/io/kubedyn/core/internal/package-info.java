/** Deadlines, backoff and threads, shared by every module. Not part of the API. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.internal;

import javax.annotation.ParametersAreNonnullByDefault;
