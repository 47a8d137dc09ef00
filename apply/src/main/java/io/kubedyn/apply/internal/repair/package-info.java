/** What server-side apply leaves wrong in an upgrade, and how it is put right. */
@ParametersAreNonnullByDefault
package io.kubedyn.apply.internal.repair;

import javax.annotation.ParametersAreNonnullByDefault;
