package io.kubedyn.apply.internal.run;

import java.util.Optional;

/**
 * What a prune must keep within.
 *
 * @param largestShare of the members that there were before the call, from 0 to 1
 */
public record PruneLimits(double largestShare, Optional<Review> review) {}
