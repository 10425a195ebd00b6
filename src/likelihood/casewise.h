// Each person's likelihood and latent responses at many draws, by a lattice
// rule that is shifted at random.

#ifndef OGIVE_LIKELIHOOD_CASEWISE_H
#define OGIVE_LIKELIHOOD_CASEWISE_H

#include <memory>
#include <vector>

#include "likelihood/compiled_model.h"
#include "likelihood/person_pass.h"
#include "support/monitor.h"
#include "support/random.h"

namespace ogive {

struct CasewiseSettings {
  int samples;  // for each person; a power of 2, and at least 4
  bool responses;
  // Whether all persons get the same random numbers, so that a person's result
  // does not depend on the others.
  bool common;
};

// A pass takes a batch of draws at once, each as one of its chains: one draw
// seldom fills a device, and a few persons cannot occupy many threads.
class Casewise {
 public:
  // `anchor` is a point in the midst of the draws, and `draws` their number.
  Casewise(CompiledModel model, const People& people, Backend& backend,
           const CasewiseSettings& settings, const double* anchor, int draws);

  // For each draw, writes a matrix with a row for each person, column after
  // column: the log-likelihood, and with `responses` each item's expected
  // latent response and then a draw of each, less their means given the
  // covariates. It is NaN outside the model's limits.
  void evaluate(const std::vector<std::vector<double>>& points,
                const std::vector<Key>& keys, const Monitor& monitor,
                double* result);

 private:
  // A draw that waits for its batch to fill.
  struct Draw {
    Key key;
    std::vector<double> parameters;
    std::vector<double> residual_sds;  // for each group, each item's
    double* result;
  };

  Draw current_draw(Key key, double* result) const;
  void integrate(const std::vector<Draw>& batch);

  CompiledModel model_;
  const People& people_;
  CasewiseSettings settings_;
  std::size_t batch_size_;
  bool refitting_ = false;  // whether each draw gets its own sites
  std::unique_ptr<PersonPass> pass_;
};

}  // namespace ogive

#endif
