// What a person pass reads of one item, besides its slopes and loadings.

#ifndef OGIVE_LIKELIHOOD_OWN_PARAMETERS_H
#define OGIVE_LIKELIHOOD_OWN_PARAMETERS_H

#include <optional>
#include <vector>

#include "model/moments.h"

namespace ogive {

struct PackedItem {
  // What turns the linear predictor into the units of the bounds.
  Expr gain;
  std::vector<Expr> cuts;
  std::vector<Expr> table;  // as inst/kernels/shape.h describes it
  // The lower and the upper asymptote, and what takes the cut to the threshold.
  // Or else the intercept of each category after the first, and then a nominal
  // item's scores. Last comes any sharpness.
  std::vector<Expr> owns;
};

// A site that stays put in units of the residual SD grows ever sharper with the
// loadings, though the answer soon tells no more of the factors; the proposal
// then fails where an item is almost free of error. So if `doubt` is given, an
// ordinal item's units grow with it, and a sharpness makes up for them. It is
// roughly the variance of the linear predictor given the other answers.
PackedItem pack_item(const Table& table, const Moments& moments, int item,
                     const Expr& residual_sd, const std::optional<Expr>& doubt);

}  // namespace ogive

#endif
