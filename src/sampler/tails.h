// Finds long tails, which the warm-up's draws reach too seldom to show.

#ifndef OGIVE_SAMPLER_TAILS_H
#define OGIVE_SAMPLER_TAILS_H

#include "sampler/window.h"

namespace ogive {

// How far the log density has fallen at eight SDs from the window's mean, in
// the flattest of its most skewed tails. A normal's falls by 32. The metric
// must be the one that the window ran on.
double least_fall(const Metric& metric, Target& target, const Window& window);

}  // namespace ogive

#endif
