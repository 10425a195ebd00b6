#include "sampler/warmup.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "sampler/curvature.h"
#include "sampler/learning.h"
#include "sampler/mode.h"
#include "sampler/tails.h"

namespace ogive {
namespace {

// A shorter warm-up keeps the curvature at the mode, and only tunes the step.
constexpr int kShortestPlan = 100;

// Starts a chain at a draw from the normal approximation with its SDs doubled,
// so that R-hat has something to show. Where the posterior is far from normal,
// or has limits, the draw is pulled in until it is plausible.
Vector dispersed_start(Chains& chains, int chain, const Vector& mode) {
  Target& target = chains.ensemble.target(chain);
  RandomStream random(chains.next_key(chain));
  Vector y(mode.size());
  for (Eigen::Index i = 0; i < y.size(); ++i) y[i] = 2.0 * random.normal();
  Vector gradient(mode.size());
  const double lowest =
      target.evaluate(mode.data(), gradient.data()) - y.squaredNorm();
  Vector x;
  for (int attempt = 0; attempt < 20; ++attempt, y *= 0.7) {
    chains.metric.to_point(y, x);
    if (target.evaluate(x.data(), gradient.data()) > lowest) return x;
  }
  return mode;
}

// The slower a tail falls, the more of the posterior lies far out in it.
double choose_long_share(double fall) {
  return std::clamp((12.0 - fall) / 5.0, 0.0, 0.75);
}

// One refresh in k iterations makes each cost steps + kRefreshCost / k
// gradients, and worth about 1 / (1 + (k + 1) * coupling) draws.
int choose_refresh_interval(double steps, double coupling) {
  constexpr double kRefreshCost = 2.0;
  constexpr double kLongestInterval = 4.0;
  if (!(coupling > 0.0)) return static_cast<int>(kLongestInterval);
  const double best = std::sqrt(kRefreshCost / (steps * coupling));
  return static_cast<int>(std::clamp(best, 1.0, kLongestInterval));
}

}  // namespace

Warmup::Warmup(Chains& chains, const SamplerSettings& settings)
    : chains_(chains), ensemble_(chains.ensemble), settings_(settings) {
  if (settings.resumed) progress_ = settings.resumed->warmup;
  if (settings.warmup && !progress_.finished) {
    const std::int64_t left =
        std::max(*settings.warmup - progress_.iterations, 0);
    chains_.monitor.expect(left * chains_.size());
  }
  if (settings.resumed) {
    restore_state(*settings.resumed, chains_);
  } else {
    begin();
  }
}

void Warmup::advance() {
  const int window = progress_.windows++;
  const bool extra = !progress_.settled && !settings_.warmup && window < 6;
  if (settings_.warmup.value_or(kShortestPlan) < kShortestPlan) {
    if (settings_.transition) take_up(*settings_.transition);
    finish();
  } else if (window == 0) {
    settle();
  } else if (window < 3 || extra) {
    learn(window);
  } else {
    finish();
  }
}

void Warmup::begin() {
  const Key key = chains_.common_key();
  const Vector mode = find_mode(ensemble_, settings_.origin, key);
  chains_.metric = metric_at(ensemble_, chains_.workers, mode, key);
  chains_.uses.assign(chains_.size(), settings_.keys_used);
  take_up(TransitionKind::kNuts);
  chains_.workers.for_chains([&](int chain) {
    const Vector x =
        settings_.starts.empty()
            ? dispersed_start(chains_, chain, mode)
            : Vector::Map(settings_.starts[chain].data(), mode.size());
    place(chain, x, true);
  });
}

// New auxiliaries take a few refreshes to suit the point.
void Warmup::place(int chain, const Vector& x, bool redraw) {
  if (redraw) ensemble_.target(chain).redraw(chains_.next_key(chain));
  bool valid = false;
  for (int i = 0; i < 3; ++i) {
    valid = chains_.walkers[chain].place(x, chains_.next_key(chain));
  }
  if (valid) return;
  throw std::domain_error(
      settings_.starts.empty()
          ? "A chain has reached values with no posterior density. A prior "
            "is far too tight or far from the data, or a variable's values "
            "are enormous. Change the prior, or rescale the variable."
          : "A chain's start has no posterior density. Check that `inits` has "
            "positive definite covariances and increasing thresholds, or leave "
            "it out.");
}

// Tunes the ensemble at a window's mean, and puts the chains back where they
// were, under whatever the metric has become.
void Warmup::retune(const Window& window, bool redraw) {
  ensemble_.tune(window.mean.data());
  chains_.metric.centre = window.centre;
  chains_.workers.for_chains([&](int chain) {
    place(chain, Vector(chains_.walkers[chain].x()), redraw);
  });
}

void Warmup::take_up(TransitionKind kind) {
  chains_.kind = kind;
  const auto dimension = static_cast<double>(chains_.metric.centre.size());
  chains_.step_size = std::pow(dimension, -0.25);
  double acceptance = 0.8;
  if (is_split()) {
    const double steps = std::pow(std::max(largest_part(), 100.0), 0.25);
    chains_.step_size = kSplitAngle / std::min(steps, most_split_steps());
    // Among many coordinates the error in the energy is normal, and 0.8 is the
    // better bargain. Among few, one tail can dominate it.
    acceptance = std::clamp(1.13 - 0.1 * std::log10(largest_part()), 0.8, 0.9);
  }
  progress_.target_acceptance = settings_.acceptance.value_or(acceptance);
}

// The most coordinates that a split transition accepts together.
double Warmup::largest_part() const {
  int size = 1;
  for (const Range& range : chains_.walkers[0].ranges()) {
    size = std::max(size, range.size);
  }
  return size;
}

// A target that needs more split steps than this is far from normal, and its
// tails need the trajectories of NUTS, which are as long as it takes. Either
// transition needs steps in proportion to the fourth root of the dimension, and
// NUTS cannot take it part by part.
double Warmup::paying_steps() const {
  const auto dimension = static_cast<double>(chains_.metric.centre.size());
  return 2.0 * std::pow(std::max(dimension, 100.0), 0.25);
}

double Warmup::most_split_steps() const {
  const double allowed = std::ldexp(1.0, settings_.max_depth) - 1.0;
  const double wanted = settings_.transition ? allowed : 2.0 * paying_steps();
  return std::max<double>(std::min(allowed, wanted), kFewestSplitSteps);
}

int Warmup::learning_length(int window) const {
  if (settings_.warmup) return *settings_.warmup / 5 * window;
  // Few chains need more iterations to show that the split transition is safe.
  if (is_split()) return (15 << window) * std::max(4 / chains_.size(), 1);
  return window < 3 ? 50 * window : 75 << (window - 2);
}

Window Warmup::run_window(int length) {
  progress_.iterations += length;
  if (!settings_.warmup) {
    chains_.monitor.expect(static_cast<std::int64_t>(length) * chains_.size());
  }
  StepGoal goal = {progress_.target_acceptance, 1e-300, 1e300};
  if (is_split()) {
    goal.smallest = kSplitAngle / most_split_steps();
    goal.largest = kSplitAngle / kFewestSplitSteps;
  }
  return {chains_, length, goal};
}

void Warmup::settle() {
  const bool allows_split = settings_.max_depth > 1;
  const TransitionKind next = settings_.transition.value_or(
      allows_split ? TransitionKind::kSplit : TransitionKind::kNuts);
  // Given starts may be far away.
  const int needed = settings_.starts.empty() ? 10 : 25;
  const int length = std::min(needed, settings_.warmup.value_or(250) / 10);
  retune(run_window(length), false);
  if (next != chains_.kind) take_up(next);
}

void Warmup::learn(int window) {
  Window done = run_window(learning_length(window));
  if (is_split()) {
    chains_.long_share = choose_long_share(
        least_fall(chains_.metric, ensemble_.target(0), done));
  }
  const bool on_trial = is_split() && !settings_.transition;
  const bool diverging = done.divergent_share > 0.005 && !on_trial;
  const bool rebalanced = ensemble_.rebalance(done.coupling, diverging);
  double& acceptance = progress_.target_acceptance;
  const bool cautious = diverging && !settings_.acceptance && acceptance < 0.94;
  if (cautious) acceptance = 0.5 * (1.0 + acceptance);
  const double change =
      correct_metric(chains_.metric, std::move(done.draws),
                     std::move(done.gradients), chains_.workers);
  retune(done, rebalanced);

  // The first try runs on a metric that no draws have corrected.
  const double limit = std::min(paying_steps() * (window == 1 ? 1.6 : 1.0),
                                0.95 * most_split_steps());
  const bool failed = on_trial && (kSplitAngle / chains_.step_size > limit ||
                                   done.divergent_share > 0.0);
  if (failed) take_up(TransitionKind::kNuts);
  chains_.refresh_interval =
      is_split() && !rebalanced
          ? choose_refresh_interval(kSplitAngle / chains_.step_size,
                                    done.coupling)
          : 1;
  progress_.settled = !rebalanced && !cautious && !failed && change < 3.0;
  // Where the curvature at the mode has proved right, no more is to be learnt.
  const bool right = progress_.settled && change == 1.0 &&
                     chains_.long_share == 0.0 && is_split() &&
                     kSplitAngle / chains_.step_size < 2.5;
  if (right && window == 1 && !settings_.warmup) ++progress_.windows;
}

void Warmup::finish() {
  const int automatic = is_split() ? learning_length(1) : 75;
  const int length =
      settings_.warmup ? *settings_.warmup - progress_.iterations : automatic;
  if (length > 0) run_window(length);
  progress_.finished = true;
}

}  // namespace ogive
