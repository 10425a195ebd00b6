// The joint density of an all-ordinal model's parameters and latent responses,
// in the coordinates of blavaan's Stan program.

#ifndef OGIVE_AUGMENTED_DENSITY_H
#define OGIVE_AUGMENTED_DENSITY_H

#include <optional>
#include <vector>

#include "augmented/cells.h"
#include "model/program.h"
#include "model/stan_coordinates.h"

namespace ogive {

// Each part includes the Jacobians of its coordinates.
struct AugmentedValue {
  double log_prior;       // of the parameters
  double log_likelihood;  // of the latent responses
};

class AugmentedDensity {
 public:
  // The cells and the pass must outlive it.
  AugmentedDensity(const Table& table, const StanOrder& order,
                   const Cells& cells, CellPass& pass);

  // A point holds the parameters' coordinates, then the cells'. Outside the
  // model's limits the result is empty, and the gradient is left as it was.
  std::optional<AugmentedValue> evaluate(const double* point, double* gradient);

 private:
  // The program's outputs are these two, the bounds by slot, and each group's
  // triangle of covariances.
  enum Output { kLogPrior, kLogWidths, kBounds };

  int covariance_output(const Pattern& pattern, int a, int b) const;
  double invert_covariance(const Pattern& pattern);
  void weigh_covariance(const Pattern& pattern);

  const Cells& cells_;
  CellPass& pass_;
  CellExchange exchange_;
  Program program_;
  std::vector<double> weights_;
};

}  // namespace ogive

#endif
