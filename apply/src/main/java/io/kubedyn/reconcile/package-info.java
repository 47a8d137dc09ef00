/**
 * For operators: creates, updates and deletes the objects of an owner. Start at {@link
 * io.kubedyn.reconcile.Reconciler}.
 */
@ParametersAreNonnullByDefault
package io.kubedyn.reconcile;

import javax.annotation.ParametersAreNonnullByDefault;
