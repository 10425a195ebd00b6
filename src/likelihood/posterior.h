// The sampler's targets: a model's prior times the persons' estimates.

#ifndef OGIVE_LIKELIHOOD_POSTERIOR_H
#define OGIVE_LIKELIHOOD_POSTERIOR_H

#include <memory>
#include <optional>
#include <vector>

#include "likelihood/compiled_model.h"
#include "likelihood/person_pass.h"
#include "sampler/target.h"
#include "support/monitor.h"

namespace ogive {

// fixed_rule.h says why they may be fixed.
enum class Auxiliaries { kSampled, kFixed };

class Posterior : public Ensemble {
 public:
  // Without a back end the data are left out, which leaves the prior. Without a
  // number of replicates the warm-up chooses it; fixed auxiliaries need one.
  Posterior(const CompiledModel& model, const People& people, Backend* backend,
            const Monitor& monitor, int chains, std::optional<int> replicates,
            Auxiliaries auxiliaries = Auxiliaries::kSampled);
  ~Posterior() override;
  Posterior(const Posterior&) = delete;
  Posterior& operator=(const Posterior&) = delete;

  int chains() const override { return static_cast<int>(targets_.size()); }
  Target& target(int chain) override;
  std::vector<double> start() const override { return model_.start(); }
  const std::vector<Role>& roles() const override { return model_.roles(); }
  std::size_t report_size() const override { return model_.parameters(); }
  void tune(const double* x) override;
  bool rebalance(double coupling, bool diverging) override;
  EnsembleState save() override;
  void restore(const EnsembleState& state) override;

  PersonPass* pass() { return pass_.get(); }

 private:
  class ChainTarget;

  void make_pass();

  CompiledModel model_;
  const People& people_;
  Backend* backend_;
  const Monitor& monitor_;
  bool sampled_;  // the auxiliaries
  bool replicates_fixed_;
  int replicates_;
  std::vector<double> tuned_at_;
  std::unique_ptr<PersonPass> pass_;
  std::vector<std::unique_ptr<ChainTarget>> targets_;
};

}  // namespace ogive

#endif
