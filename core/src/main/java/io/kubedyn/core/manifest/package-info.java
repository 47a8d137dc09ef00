/**
 * Reads objects from YAML and JSON, and writes them as YAML. Start at {@link
 * io.kubedyn.core.manifest.Manifests}.
 */
@ParametersAreNonnullByDefault
package io.kubedyn.core.manifest;

import javax.annotation.ParametersAreNonnullByDefault;
