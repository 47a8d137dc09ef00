/**
 * Releases in records that Helm reads and writes too: deploy, history, status, rollback, test and
 * uninstall. Begin with {@link io.kubedyn.release.Releases}.
 */
@ParametersAreNonnullByDefault
package io.kubedyn.release;

import javax.annotation.ParametersAreNonnullByDefault;
