/** The fluent handles on one kind, one object, and all kinds. */
@ParametersAreNonnullByDefault
package io.kubedyn.resource;

import javax.annotation.ParametersAreNonnullByDefault;
