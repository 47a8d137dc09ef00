/** JSON trees, and their conversion to and from models. Not part of the API. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.internal.json;

import javax.annotation.ParametersAreNonnullByDefault;
