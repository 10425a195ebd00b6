// From a model's moments to the parameters that a person pass reads.

#ifndef OGIVE_LIKELIHOOD_PACKING_H
#define OGIVE_LIKELIHOOD_PACKING_H

#include <optional>
#include <vector>

#include "likelihood/design.h"
#include "model/moments.h"

namespace ogive {

struct Packing {
  Design design;
  // Group after group, each as Design::slots() lays it out.
  std::vector<Expr> parameters;
  // For each group and item, the unit of its bounds.
  std::vector<Expr> residual_sds;
};

// Empty if the estimator cannot express the model.
std::optional<Packing> pack(Estimator estimator, const Table& table,
                            const std::vector<Moments>& groups);

}  // namespace ogive

#endif
