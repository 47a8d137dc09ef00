/** Requests for one resource type. Start at {@link io.kubedyn.core.rest.ResourceClient}. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.rest;

import javax.annotation.ParametersAreNonnullByDefault;
