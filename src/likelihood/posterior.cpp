#include "likelihood/posterior.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "likelihood/choice.h"
#include "likelihood/fixed_rule.h"

namespace ogive {
namespace {

constexpr int kMostReplicates = 64;

}  // namespace

class Posterior::ChainTarget : public Target {
 public:
  ChainTarget(Posterior& owner, int chain)
      : owner_(owner),
        chain_(chain),
        model_(owner.model_),
        sides_(model_.sign_flips(), model_.dimension()),
        sums_(model_.empty_sums()),
        parts_(model_.parts()),
        persons_(std::accumulate(owner.people_.count.begin(),
                                 owner.people_.count.end(), 0.0)) {}

  double evaluate(const double* x, double* gradient) override {
    return run_at({}, x, gradient);
  }

  double refresh(Key key, const double* x, double* gradient) override {
    Task task = keyed_task(key);
    task.refresh = 1;
    return try_flip(key, x, run_at(task, x, gradient), gradient);
  }

  void visit(const double* x) override { model_.move_to(sides_.turn(x)); }

  void redraw(Key key) override {
    if (owner_.sampled_) run(TaskKind::kRedraw, keyed_task(key));
  }

  double refreshed_share() const override {
    if (!owner_.pass_ || !owner_.sampled_) return 1.0;
    const Slots& slots = owner_.pass_->shape().slots;
    double accepted = 0.0;
    for (std::size_t i = slots.accepted; i < sums_.size(); i += slots.sums) {
      accepted += sums_[i];
    }
    return accepted / persons_;
  }

  const std::vector<double>& parts() const override { return parts_; }
  const double* report() const override { return model_.free_parameters(); }

  Sides& sides() { return sides_; }

 private:
  // A Metropolis step from the density `now`. Returns the density after it.
  double try_flip(Key key, const double* x, double now, double* gradient) {
    // No person's random numbers have this key.
    RandomStream random(subkey(key, ~Key(0)));
    const int flip = sides_.choose(x, random.uniform());
    if (flip < 0 || !std::isfinite(now)) return now;
    const std::vector<double> sums = sums_;
    const std::vector<double> parts = parts_;
    std::vector<double> slopes(model_.dimension());
    sides_.flip(flip);
    const double other = evaluate(x, slopes.data());
    sums_ = sums;  // for refreshed_share()
    if (std::log(random.uniform()) < other - now) {
      std::copy(slopes.begin(), slopes.end(), gradient);
      return other;
    }
    sides_.flip(flip);
    parts_ = parts;
    visit(x);
    return now;
  }

  void run(TaskKind kind, const Task& task) {
    if (!owner_.pass_) return;
    owner_.pass_->run(chain_, kind, task, model_.pass_parameters(),
                      sums_.data());
  }

  double run_at(const Task& task, const double* x, double* gradient) {
    owner_.monitor_.check();
    const double log_prior = model_.move_to(sides_.turn(x));
    const bool valid = std::isfinite(log_prior);
    if (valid) {
      if (owner_.sampled_) {
        run(TaskKind::kSample, task);
      } else if (owner_.pass_) {
        run_rule(*owner_.pass_, chain_, owner_.replicates_,
                 model_.pass_parameters(), sums_.data());
      }
      model_.gradient(sums_, gradient);
      sides_.turn_gradient(gradient);
    }
    const double total =
        valid ? log_prior + model_.log_likelihood(sums_) : -HUGE_VAL;
    parts_[0] = total;
    if (parts_.size() > 1) model_.divide(valid ? &sums_ : nullptr, parts_);
    return total;
  }

  Posterior& owner_;
  int chain_;
  CompiledModel model_;
  Sides sides_;
  std::vector<double> sums_;
  std::vector<double> parts_;
  double persons_;
};

Posterior::Posterior(const CompiledModel& model, const People& people,
                     Backend* backend, const Monitor& monitor, int chains,
                     std::optional<int> replicates, Auxiliaries auxiliaries)
    : model_(model),
      people_(people),
      backend_(backend),
      monitor_(monitor),
      sampled_(auxiliaries == Auxiliaries::kSampled),
      replicates_fixed_(replicates.has_value() || backend == nullptr),
      replicates_(replicates.value_or(first_replicates(model.design()))) {
  for (int chain = 0; chain < chains; ++chain) {
    targets_.push_back(std::make_unique<ChainTarget>(*this, chain));
  }
  make_pass();
}

Posterior::~Posterior() = default;

void Posterior::make_pass() {
  if (backend_ == nullptr) return;
  pass_.reset();
  pass_ = backend_->make_pass(
      sampled_ ? model_.design() : with_rule(model_.design(), replicates_),
      people_,
      sampled_ ? replicates_ : rule_replicates(model_.design(), replicates_),
      chains());
  pass_->expect(TaskKind::kSample);
  pass_->expect(TaskKind::kRedraw);
}

Target& Posterior::target(int chain) { return *targets_[chain]; }

void Posterior::tune(const double* x) {
  tuned_at_.assign(x, x + model_.start().size());
  if (!pass_) return;
  if (!std::isfinite(model_.move_to(x))) model_.move_to(model_.start().data());
  if (model_.design().estimator == Estimator::kScores) {
    pass_->run(0, TaskKind::kFitSites, {}, model_.pass_parameters(),
               model_.empty_sums().data());
  }
  if (sampled_) return;
  const ChainTask task = {rule_task(model_.design(), replicates_),
                          model_.pass_parameters()};
  pass_->run_batch(TaskKind::kRedraw, std::vector<ChainTask>(chains(), task));
}

bool Posterior::rebalance(double coupling, bool diverging) {
  if (replicates_fixed_) return false;
  const int wanted = choose_replicates(replicates_, coupling, diverging);
  if (wanted == replicates_) return false;
  replicates_ = wanted;
  make_pass();
  return true;
}

// The sites depend on the point alone, so they are fitted again and not kept.
EnsembleState Posterior::save() {
  EnsembleState state = {replicates_, tuned_at_, {}};
  for (int chain = 0; pass_ && chain < chains(); ++chain) {
    std::vector<double> own;
    if (sampled_) own = pass_->read(chain, Store::kAuxiliaries);
    const std::vector<double>& signs = targets_[chain]->sides().signs();
    own.insert(own.end(), signs.begin(), signs.end());
    state.auxiliaries.push_back(std::move(own));
  }
  return state;
}

void Posterior::restore(const EnsembleState& state) {
  if (state.replicates < 1 || state.replicates > kMostReplicates ||
      state.tuned_at.size() != model_.start().size() ||
      state.auxiliaries.size() != (pass_ ? targets_.size() : 0)) {
    throw BadState();
  }
  if (state.replicates != replicates_) {
    replicates_ = state.replicates;
    make_pass();
  }
  tune(state.tuned_at.data());
  for (int chain = 0; pass_ && chain < chains(); ++chain) {
    const std::vector<double>& own = state.auxiliaries[chain];
    const std::size_t size =
        sampled_ ? pass_->values_in(Store::kAuxiliaries) : 0;
    if (own.size() < size) throw BadState();
    const auto signs = own.begin() + static_cast<std::ptrdiff_t>(size);
    if (!targets_[chain]->sides().set_signs({signs, own.end()}))
      throw BadState();
    if (sampled_)
      pass_->write(chain, Store::kAuxiliaries, {own.begin(), signs});
  }
}

}  // namespace ogive
