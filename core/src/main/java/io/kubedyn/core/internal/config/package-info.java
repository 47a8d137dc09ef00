/** Turns a kubeconfig, a pod's settings or an ApiClient into an endpoint. Not part of the API. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.internal.config;

import javax.annotation.ParametersAreNonnullByDefault;
