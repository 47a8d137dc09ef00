/**
 * Plans: named phases of objects, with waits between them. Start at {@link io.kubedyn.plan.Plan}.
 */
@ParametersAreNonnullByDefault
package io.kubedyn.plan;

import javax.annotation.ParametersAreNonnullByDefault;
