// What a person pass reads of one item, besides its slopes and loadings.

#ifndef OGIVE_LIKELIHOOD_OWN_PARAMETERS_H
#define OGIVE_LIKELIHOOD_OWN_PARAMETERS_H

#include <vector>

#include "model/moments.h"

namespace ogive {

struct PackedItem {
  // What turns the linear predictor into the units of the bounds.
  Expr gain;
  std::vector<Expr> cuts;
  std::vector<Expr> table;  // as inst/kernels/shape.h describes it
  // The lower and the upper asymptote. Or else the intercept of each category
  // after the first, and then a nominal item's scores.
  std::vector<Expr> owns;
};

PackedItem pack_item(const Table& table, const Moments& moments, int item,
                     const Expr& residual_sd);

}  // namespace ogive

#endif
