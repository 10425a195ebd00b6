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
  // For each group and item, the unit of its bounds. At two levels these are
  // followed by each group's variables of level 2, each with its weights
  // on the columns of R; in a moderated model, by the SDs of each group's
  // disturbances.
  std::vector<Expr> units;
};

// Empty if the estimator cannot express the model.
std::optional<Packing> pack(Estimator estimator, const Table& table,
                            const std::vector<Moments>& groups);

}  // namespace ogive

#endif
