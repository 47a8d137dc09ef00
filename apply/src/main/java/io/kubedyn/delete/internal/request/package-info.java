/** The request that deletes one object. */
@ParametersAreNonnullByDefault
package io.kubedyn.delete.internal.request;

import javax.annotation.ParametersAreNonnullByDefault;
