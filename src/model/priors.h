// The prior density of a model's free parameters.

#ifndef OGIVE_MODEL_PRIORS_H
#define OGIVE_MODEL_PRIORS_H

#include <vector>

#include "model/moments.h"

namespace ogive {

// The log density of the parameters as they are reported: variances,
// covariances and thresholds. It is NaN where thresholds are out of order or
// the disturbances' covariance matrix is not positive definite; such limits do
// not renormalize it.
Expr log_prior(const Table& table, const RowValues& values,
               const std::vector<Moments>& groups);

}  // namespace ogive

#endif
