/** YAML and JSON text to Gson trees as kubectl reads it, and back. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.internal.yaml;

import javax.annotation.ParametersAreNonnullByDefault;
