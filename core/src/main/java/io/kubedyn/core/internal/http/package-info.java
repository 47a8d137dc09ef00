/** Requests on the wire: limits, retries, and what an answer means. Not part of the API. */
@ParametersAreNonnullByDefault
package io.kubedyn.core.internal.http;

import javax.annotation.ParametersAreNonnullByDefault;
