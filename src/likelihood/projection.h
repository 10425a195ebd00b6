// One group's items regressed on its factors. They are jointly normal, so that
// is possible whatever the directions of the paths between them.

#ifndef OGIVE_LIKELIHOOD_PROJECTION_H
#define OGIVE_LIKELIHOOD_PROJECTION_H

#include <optional>
#include <vector>

#include "model/moments.h"

namespace ogive {

// A continuous variable that predicts others is seen through an error of this
// many SDs. That adds a millionth to its variance.
constexpr double kSharpError = 1e-3;

// The factors are standardized. What is always 0 is left out.
struct Projection {
  Triangle root;  // the Cholesky factor of the factors' correlations
  std::vector<Weights> loadings;   // for each item, by factor
  std::vector<Weights> residuals;  // their covariances: for each item, by item
};

// `factors` must hold every latent variable that an item loads on. Empty if
// they are collinear, or leave an item without a residual.
std::optional<Projection> project_items(const Table& table,
                                        const Moments& moments,
                                        const std::vector<int>& factors);

// Whether the correlations with this Cholesky factor are singular, but for
// rounding.
bool is_singular(const Triangle& root);

}  // namespace ogive

#endif
