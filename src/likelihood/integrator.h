// The persons' marginal log-likelihoods, by randomized quasi-Monte Carlo.

#ifndef OGIVE_LIKELIHOOD_INTEGRATOR_H
#define OGIVE_LIKELIHOOD_INTEGRATOR_H

#include <memory>
#include <optional>
#include <vector>

#include "likelihood/compiled_model.h"
#include "likelihood/person_pass.h"
#include "support/monitor.h"
#include "support/random.h"

namespace ogive {

struct Integral {
  double log_prior;
  double log_likelihood;
  double standard_error;
  int samples;  // for each person
  std::vector<double> gradient;
};

class Integrator {
 public:
  Integrator(CompiledModel model, const People& people, Backend& backend,
             const Monitor& monitor, Key seed);

  // Without a number of samples it takes enough for a standard error of 0.1.
  // The sites are fitted at `anchor`, a point near x; while it stays the same,
  // the estimate is smooth in x and the gradient is its exact derivative.
  Integral integrate(const double* x, const double* anchor,
                     std::optional<int> samples, bool with_gradient);

 private:
  template <class Action>
  void for_each_launch(bool with_gradient, int first, int end, Action action);
  void add_batches(int first, int end);
  std::vector<double> summarize(int batches, Integral& result) const;

  CompiledModel model_;
  const People& people_;
  const Monitor& monitor_;
  Key seed_;
  std::unique_ptr<PersonPass> pass_;
  std::vector<double> sums_;
  // For each random shift and person, the log of the sum of the estimates.
  std::vector<std::vector<double>> log_totals_;
};

}  // namespace ogive

#endif
