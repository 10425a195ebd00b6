// Each person's likelihood at many draws, by expectation propagation. It takes
// one evaluation an answer where a lattice rule takes dozens. It is an
// approximation, whose error hardly changes between the draws of a narrow
// posterior; callers measure that error, and take it off.

#ifndef OGIVE_LIKELIHOOD_PROPAGATION_H
#define OGIVE_LIKELIHOOD_PROPAGATION_H

#include <vector>

#include "likelihood/compiled_model.h"
#include "likelihood/hardware.h"
#include "support/aligned.h"
#include "support/monitor.h"

namespace ogive {

// Whether the design is linear and normal, and has factors, and few enough for
// their dense covariance matrix to cost less than a lattice rule.
bool suits_propagation(const Design& design);

class Propagation {
 public:
  // `anchor` is a point in the midst of the draws. The work is always done on
  // the CPU.
  Propagation(CompiledModel model, const People& people,
              const HardwareChoice& hardware, const double* anchor,
              Monitor& monitor);
  Propagation(const Propagation&) = delete;
  Propagation& operator=(const Propagation&) = delete;

  // `points` has a column for each draw. Writes a matrix of draws by persons,
  // which is NaN outside the model's limits.
  void log_likelihoods(const double* points, int draws, double* result);

 private:
  using Row = propagation::Row;

  void list_answers();
  std::size_t group_rows() const { return structure_.slots.normalizer + 1; }
  void pack(const double* points, int draws);
  void run_tiles(int draws, double* result, std::size_t stride);

  CompiledModel model_;
  const People& people_;
  int threads_;
  Monitor& monitor_;
  const InstructionSet& set_;
  std::vector<int> item_start_;
  propagation::Structure structure_{};
  std::vector<std::vector<propagation::Answer>> answers_;  // for each person
  std::vector<double> covariates_;  // centred; person after person
  AlignedVector<Row> tiles_;        // of draws; in each, group after group
};

}  // namespace ogive

#endif
