// Priors for exploratory factors, which no rotation of them changes.
//
// A bundle is all paths, or all covariances, between a block of such factors
// and another variable or block.

#ifndef OGIVE_MODEL_EXPLORATORY_PRIORS_H
#define OGIVE_MODEL_EXPLORATORY_PRIORS_H

#include <vector>

#include "model/moments.h"

namespace ogive {

Expr exploratory_log_prior(const Table& table, const RowValues& values,
                           const std::vector<Moments>& groups);

}  // namespace ogive

#endif
