/** The watch-fed stores behind a reconciler's cache. */
@ParametersAreNonnullByDefault
package io.kubedyn.reconcile.internal.cache;

import javax.annotation.ParametersAreNonnullByDefault;
