// Corrections to the metric from what the chains have seen.

#ifndef OGIVE_SAMPLER_LEARNING_H
#define OGIVE_SAMPLER_LEARNING_H

#include "sampler/metric.h"
#include "support/workers.h"

namespace ogive {

// The draws and their gradients are whitened and centred, one a column. Returns
// the largest factor by which a variance grew or shrank.
double correct_metric(Metric& metric, Matrix draws, Matrix gradients,
                      Workers& workers);

}  // namespace ogive

#endif
