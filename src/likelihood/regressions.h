// A model's items as regressions that leave them independent.

#ifndef OGIVE_LIKELIHOOD_REGRESSIONS_H
#define OGIVE_LIKELIHOOD_REGRESSIONS_H

#include <map>
#include <optional>
#include <vector>

#include "likelihood/layout.h"
#include "model/moments.h"

namespace ogive {

// One group's items as regressions on factors, or on earlier innovations.
struct Regressions {
  std::vector<Expr> residual_sds;
  std::vector<Weights> loadings;  // for each item, by factor
  // Each item that has no innovation, with the last on which it loads.
  std::vector<Loading> followers;
  Triangle precision;
  int residual_factors = 0;
  Expr normalizer;
  // As in expansion.h, where the factors are disturbances.
  std::vector<int> disturbances;
  std::map<Moderator, Expr> moderators;
};

// For each group. Empty if the estimator cannot express the model.
std::optional<std::vector<Regressions>> regress_items(
    Estimator estimator, const Table& table,
    const std::vector<Moments>& groups);

}  // namespace ogive

#endif
