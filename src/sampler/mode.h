// A first normal approximation to the target, from which the warm-up starts.

#ifndef OGIVE_SAMPLER_MODE_H
#define OGIVE_SAMPLER_MODE_H

#include "sampler/metric.h"
#include "sampler/target.h"
#include "support/workers.h"

namespace ogive {

// Climbs from `start` to about a mode, and tunes the ensemble there. Throws
// std::domain_error if the start has no density.
Vector find_mode(Ensemble& ensemble, const std::vector<double>& start, Key key);

// Minus the Hessian of the log density, with the auxiliaries held still.
Matrix find_curvature(Ensemble& ensemble, Workers& workers, const Vector& x,
                      Key key);

}  // namespace ogive

#endif
