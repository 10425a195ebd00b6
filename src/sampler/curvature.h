// A first metric, from the curvature of the log density at one point.

#ifndef OGIVE_SAMPLER_CURVATURE_H
#define OGIVE_SAMPLER_CURVATURE_H

#include "sampler/metric.h"
#include "sampler/target.h"
#include "support/workers.h"

namespace ogive {

// The auxiliaries are drawn afresh and held still. The curvature need not be
// definite. The number of gradients does not grow with the groups, nor, once
// the blocks are cut by item, with the items.
Metric metric_at(Ensemble& ensemble, Workers& workers, const Vector& x,
                 Key key);

}  // namespace ogive

#endif
