// The neutral prior of a nominal item, which no order of its categories
// changes.
//
// Each pair of categories is a binary item. Its logit, where the linear
// predictor is at its mean, is normal, and its slope has the prior of any
// neutral path. So the categories' logits are exchangeable normals, and their
// slopes are exchangeable Student t variables with a common scale.

#ifndef OGIVE_MODEL_NOMINAL_PRIORS_H
#define OGIVE_MODEL_NOMINAL_PRIORS_H

#include "model/moments.h"

namespace ogive {

// The log density of a threshold or a score, given the item's paths, its fixed
// rows of that kind, and the earlier ones.
Expr nominal_log_prior(const Table& table, const Moments& moments, int row);

}  // namespace ogive

#endif
