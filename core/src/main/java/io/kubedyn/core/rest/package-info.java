/** The HTTP verbs on one resource type. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.rest;

import javax.annotation.ParametersAreNonnullByDefault;
