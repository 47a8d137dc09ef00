/** What Kubernetes itself serves. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.internal.builtin;

import javax.annotation.ParametersAreNonnullByDefault;
