/**
 * The value types and exceptions that all kubedyn modules use. Start at {@link
 * io.kubedyn.core.KubeObject}.
 */
@ParametersAreNonnullByDefault
package io.kubedyn.core;

import javax.annotation.ParametersAreNonnullByDefault;
