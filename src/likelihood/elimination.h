// The Cholesky factor of a person's P = L L': where it is not 0, and the steps
// that inst/kernels/steps.h takes with it.

#ifndef OGIVE_LIKELIHOOD_ELIMINATION_H
#define OGIVE_LIKELIHOOD_ELIMINATION_H

#include <vector>

#include "likelihood/design.h"

namespace ogive {

// A block of residual factors meets only itself and true factors. The blocks
// are eliminated first, so that none fills in another and the work is linear in
// their number. The kernels, and all but rank() here, number factors so.
class Elimination {
 public:
  explicit Elimination(const Design& design);
  // Of a matrix without zeros.
  explicit Elimination(int side);

  // The number in that order of one of the design's factors.
  int rank(int factor) const {
    return (factor + residual_factors_) % factors();
  }
  int factors() const { return static_cast<int>(below_.size()); }
  // The rows under the diagonal in which a column of L is not 0, in order.
  const std::vector<int>& below(int column) const { return below_[column]; }
  int entries() const { return column_start_.back(); }
  // The place of (a, b) or (b, a), which must be in L. The diagonal is first.
  int entry(int a, int b) const;

 private:
  int residual_factors_;
  std::vector<std::vector<int>> below_;
  std::vector<int> column_start_;
};

// The lists of these names in inst/kernels/shape.h.
struct StepLists {
  std::vector<int> level_start;
  std::vector<int> step;
  std::vector<int> product;
};

// Sets the shape's routines, for its rows and replicates, at both levels.
StepLists write_routines(const Elimination& elimination, Shape& shape);

}  // namespace ogive

#endif
