/** YAML and JSON in, objects out, and back. Start at {@link io.kubedyn.core.manifest.Manifests}. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.manifest;

import javax.annotation.ParametersAreNonnullByDefault;
