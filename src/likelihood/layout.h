// The structure of a person pass, and its layout in the kernels' flat arrays.

#ifndef OGIVE_LIKELIHOOD_LAYOUT_H
#define OGIVE_LIKELIHOOD_LAYOUT_H

#include <cstdint>
#include <vector>

namespace ogive {

using key_type = std::uint64_t;
#include "../../inst/kernels/shape.h"

enum class Estimator { kScores, kSequential };

struct Loading {
  int item;
  int factor;  // under "sequential", an earlier item
};

// All that a pass knows of a model, besides the parameters' values.
struct Design {
  Estimator estimator = Estimator::kSequential;
  int groups = 1;
  std::vector<int> categories;  // for each item; 0 if it is continuous
  int covariates = 0;
  int factors = 0;
  int residual_factors = 0;       // the last, for residual covariances
  std::vector<Loading> loadings;  // sorted by item, then factor
  // Integration: the size of a lattice rule, or 0 for an open-ended sequence.
  int lattice_points = 0;
  bool with_responses = false;
  bool own_sites = false;  // whether each chain has sites of its own

  int items() const { return static_cast<int>(categories.size()); }
  int continuous() const;
  int cuts_of(int item) const {
    return categories[item] > 0 ? categories[item] - 1 : 1;
  }
  Slots slots() const;
  // A rough count of the operations in one person's pass under "scores".
  double scores_cost() const;
};

struct Layout {
  // `slices` work-items share each person.
  Layout(const Design& design, int replicates, int slices);

  Shape shape{};
  std::vector<int> lists;
};

}  // namespace ogive

#endif
