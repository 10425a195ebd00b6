// Priors on quantities that no convention changes: not the marker, the
// reference group, the order of the items or the unit of a variable.
// ?ogive_priors states each density.
//
// A tied parameter is standardized by the mean of its rows' log SDs, so that no
// row comes first. A fixed marker gets the density that it would have if it
// were free, which is then the density of its factor's variance.

#ifndef OGIVE_MODEL_NEUTRAL_PRIORS_H
#define OGIVE_MODEL_NEUTRAL_PRIORS_H

#include <vector>

#include "model/moments.h"

namespace ogive {

// The part of log_prior() that belongs to the rows of the family "neutral".
Expr neutral_log_prior(const Table& table, const RowValues& values,
                       const std::vector<Moments>& groups);

}  // namespace ogive

#endif
