// All that a person pass knows of a model, besides the parameters' values.

#ifndef OGIVE_LIKELIHOOD_DESIGN_H
#define OGIVE_LIKELIHOOD_DESIGN_H

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace ogive {

using key_type = std::uint64_t;
#include "../../inst/kernels/shape.h"

enum class Estimator { kScores, kSequential };

struct Loading {
  int item;
  int factor;  // under "sequential", an earlier item; see list_bounders()
};

// What a cluster adds to an item's intercept, or to its slope on a covariate.
struct Effect {
  int item;
  int covariate;        // -1 for the intercept
  std::vector<int> on;  // the columns of R in which its row is not 0
};

struct Design {
  Estimator estimator = Estimator::kSequential;
  int groups = 1;
  std::vector<int> categories;  // for each item; 0 if it is continuous
  int covariates = 0;
  // The last covariates are products of two of the others, each centred.
  std::vector<std::pair<int, int>> products;
  int factors = 0;
  int residual_factors = 0;       // the last, for residual covariances
  std::vector<Loading> loadings;  // sorted by item, then factor
  // The row and column of each element in the lower triangle of the factors'
  // inverse correlation matrix that is not always 0.
  std::vector<std::pair<int, int>> precisions;
  // Two levels, as in inst/kernels/effects.h. The effects are sorted by item.
  std::vector<Effect> effects;
  int columns = 0;
  // Integration: the size of a lattice rule, or 0 for an open-ended sequence.
  int lattice_points = 0;
  bool with_responses = false;
  bool own_sites = false;  // whether each chain has sites of its own

  int items() const { return static_cast<int>(categories.size()); }
  int continuous() const;
  bool is_clustered() const { return columns > 0; }
  int cuts_of(int item) const {
    return categories[item] > 0 ? categories[item] - 1 : 1;
  }
  int table_size(int item) const {
    return FIRST_CODE + std::max(categories[item], 1) + 1;
  }
  // A blank of a sparse pass knows only the answer's own category and those on
  // either side.
  int blank_categories(int item) const { return std::min(categories[item], 3); }
  Slots slots() const;
  // A rough count of the operations in one person's pass under "scores".
  double scores_cost() const;
};

// Hands out consecutive places.
class Counter {
 public:
  int take(int count) { return (next_ += count) - count; }
  int next() const { return next_; }

 private:
  int next_ = 0;
};

}  // namespace ogive

#endif
