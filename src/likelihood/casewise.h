// Each person's likelihood and latent responses at many draws, by a lattice
// rule that is shifted at random.

#ifndef OGIVE_LIKELIHOOD_CASEWISE_H
#define OGIVE_LIKELIHOOD_CASEWISE_H

#include <memory>
#include <vector>

#include "likelihood/compiled_model.h"
#include "likelihood/person_pass.h"
#include "support/random.h"

namespace ogive {

struct CasewiseSettings {
  int samples;  // for each person; a power of 2, and at least 4
  bool responses;
  // Whether all persons get the same random numbers, so that a person's result
  // does not depend on the others.
  bool common;
};

class Casewise {
 public:
  // `anchor` is a point in the midst of the draws.
  Casewise(CompiledModel model, const People& people, Backend& backend,
           const CasewiseSettings& settings, const double* anchor);

  // A row for each person, column after column: the log-likelihood, and with
  // `responses` each item's expected latent response and then a draw of each,
  // less their means given the covariates. NaN outside the model's limits.
  std::vector<double> at(const double* x, Key key);

 private:
  void run(TaskKind kind, const Task& task);

  CompiledModel model_;
  const People& people_;
  CasewiseSettings settings_;
  std::unique_ptr<PersonPass> pass_;
  std::vector<double> sums_;
  bool anchored_ = false;
};

}  // namespace ogive

#endif
