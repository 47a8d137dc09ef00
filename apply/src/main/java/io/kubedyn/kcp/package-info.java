/** The workspaces of a kcp server, built on kubedyn's public extension points alone. */
@ParametersAreNonnullByDefault
package io.kubedyn.kcp;

import javax.annotation.ParametersAreNonnullByDefault;
