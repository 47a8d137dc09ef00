/** What a call has done to each object. Every report is made from it. */
@ParametersAreNonnullByDefault
package io.kubedyn.internal.journal;

import javax.annotation.ParametersAreNonnullByDefault;
