/** What the schemas of kinds say about fields. */
@ParametersAreNonnullByDefault
package io.kubedyn.internal.schema;

import javax.annotation.ParametersAreNonnullByDefault;
