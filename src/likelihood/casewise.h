// Each person's likelihood and latent responses at many draws, by a lattice
// rule that is shifted at random.

#ifndef OGIVE_LIKELIHOOD_CASEWISE_H
#define OGIVE_LIKELIHOOD_CASEWISE_H

#include <Eigen/Core>
#include <functional>
#include <memory>
#include <optional>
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

// What a pass needs of one draw.
struct CasewiseDraw {
  Key key;
  std::vector<double> parameters;
  std::vector<double> units;  // as in a Packing
};

// Empty outside the model's limits.
std::optional<CasewiseDraw> draw_at(CompiledModel& model, const double* point,
                                    Key key);

// A pass takes a batch of draws at once, each as one of its chains: one draw
// seldom fills a device, and a few persons cannot occupy many threads.
class Casewise {
 public:
  // One draw's results, with a row for each person: the log-likelihood, and
  // with `responses` each item's expected latent response and then a draw of
  // each, less their means given the covariates. An item that is not normal has
  // its linear predictor there. A moderated model has every variable's
  // disturbance instead, which is 0 unless expansion.h makes it a factor.
  //
  // At two levels a cluster's leader has its log-likelihood, and the others 0.
  // But with `responses` all is given a draw of the cluster's effects, and ends
  // with that draw's variables of level 2, less their means and an item's
  // residual.
  using Results = Eigen::Map<const Eigen::MatrixXd>;
  // Takes a draw's place in its batch too.
  using Consumer = std::function<void(int, const Results&)>;

  // `anchor` is in the midst of the draws. No batch is larger than `draws`.
  Casewise(Design design, const People& people, Backend& backend,
           const CasewiseSettings& settings,
           const std::optional<CasewiseDraw>& anchor, int draws);

  int batch_size() const { return batch_size_; }
  void integrate(const CasewiseDraw* batch, int count, const Consumer& take);

 private:
  Eigen::MatrixXd by_variable(const Design& design, const CasewiseDraw& draw,
                              const Results& results) const;
  std::vector<double> with_clusters(const CasewiseDraw& draw,
                                    const double* values) const;

  const People& people_;
  std::vector<std::vector<std::vector<int>>> clusters_;  // as in a Roster
  std::optional<Design> moderated_;  // if its responses are wanted
  CasewiseSettings settings_;
  int items_;
  double widening_;
  int batch_size_;
  bool refitting_ = false;  // whether each draw gets its own sites
  std::unique_ptr<PersonPass> pass_;
};

}  // namespace ogive

#endif
