// The climb to a mode, from which the warm-up starts.

#ifndef OGIVE_SAMPLER_MODE_H
#define OGIVE_SAMPLER_MODE_H

#include "sampler/matrices.h"
#include "sampler/target.h"

namespace ogive {

// Climbs from `start` to about a mode, and tunes the ensemble there. Throws
// std::domain_error if the start has no density.
Vector find_mode(Ensemble& ensemble, const std::vector<double>& start, Key key);

}  // namespace ogive

#endif
