/** What the JSON forms of all reports share. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.internal.report;

import javax.annotation.ParametersAreNonnullByDefault;
