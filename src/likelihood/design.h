// All that a person pass knows of a model, besides the parameters' values.

#ifndef OGIVE_LIKELIHOOD_DESIGN_H
#define OGIVE_LIKELIHOOD_DESIGN_H

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "model/family.h"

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

// A coefficient of a moderated model, which the product of some covariates
// multiplies. It belongs to an item's slopes, loadings or products of factors,
// or else to the log sharpness of an item or a factor.
struct Moderator {
  int item;  // -1 for a factor's sharpness
  std::vector<int> factors;
  std::vector<int> covariates;
  bool of_sharpness = false;

  bool is_slope() const { return factors.empty() && !of_sharpness; }
  bool operator<(const Moderator& other) const {
    return std::tie(item, factors, covariates, of_sharpness) <
           std::tie(other.item, other.factors, other.covariates,
                    other.of_sharpness);
  }
};

struct Design {
  Estimator estimator = Estimator::kSequential;
  int groups = 1;
  std::vector<int> categories;  // for each item; 0 if it is continuous
  std::vector<Family> families;
  int covariates = 0;
  // The last covariates are products of some of the others, each centred.
  std::vector<std::vector<int>> products;
  int factors = 0;
  int residual_factors = 0;       // the last, for residual covariances
  std::vector<Loading> loadings;  // sorted by item, then factor
  // The row and column of each element in the lower triangle of the factors'
  // inverse correlation matrix that is not always 0.
  std::vector<std::pair<int, int>> precisions;
  // Two levels, as in inst/kernels/effects.h. The effects are sorted by item.
  std::vector<Effect> effects;
  int columns = 0;
  // As in inst/kernels/moderation.h. The first factors are then the
  // disturbances of some variables, and the slopes are not among the
  // moderators.
  bool moderated = false;
  std::vector<int> disturbances;
  int variables = 0;
  std::vector<Moderator> moderators;
  // Integration: the size of a lattice rule, or 0 for an open-ended sequence.
  int lattice_points = 0;
  bool with_responses = false;
  bool own_sites = false;  // whether each chain has sites of its own

  int items() const { return static_cast<int>(categories.size()); }
  int continuous() const;
  bool is_clustered() const { return columns > 0; }
  bool any_family() const;
  int cuts_of(int item) const {
    return categories[item] > 0 && !is_divided(families[item])
               ? categories[item] - 1
               : 1;
  }
  // How many parameters own_parameters.h gives an item.
  int owns_of(int item) const;
  // The covariate that is the product of these, or -1 if there are none.
  int covariate_for(const std::vector<int>& multiplied) const;
  // How many values a person has for which the responses are wanted.
  int responses() const { return moderated ? factors : items(); }
  int table_size(int item) const {
    return FIRST_CODE + std::max(categories[item], 1) + 1;
  }
  // A blank of a sparse pass knows only the answer's own category and those on
  // either side, unless all of them bear on it.
  int blank_categories(int item) const {
    return is_divided(families[item]) ? categories[item]
                                      : std::min(categories[item], 3);
  }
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
