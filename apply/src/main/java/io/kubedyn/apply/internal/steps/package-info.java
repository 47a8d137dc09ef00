/**
 * Plans the order of an install, upgrade, rollback and uninstall, and walks it. Nothing here does
 * I/O.
 */
@ParametersAreNonnullByDefault
package io.kubedyn.apply.internal.steps;

import javax.annotation.ParametersAreNonnullByDefault;
