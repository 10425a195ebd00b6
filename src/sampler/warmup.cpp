#include "sampler/warmup.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "sampler/mode.h"

namespace ogive {
namespace {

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

}  // namespace

Warmup::Warmup(Chains& chains, const SamplerSettings& settings)
    : chains_(chains),
      ensemble_(chains.ensemble),
      settings_(settings),
      last_length_(settings.warmup.value_or(250)) {
  if (settings.resumed) progress_ = settings.resumed->warmup;
  const int planned = last_length_;
  if (!progress_.finished) {
    const long left = std::max(planned - progress_.iterations, 0);
    chains_.monitor.expect(left * chains_.size());
  }
  // Too short a warm-up keeps the curvature at the mode.
  if (planned >= 100) {
    first_lengths_ = {planned / 10, planned / 5,
                      static_cast<int>(2LL * planned / 5)};
  }
  for (const int length : first_lengths_) last_length_ -= length;
  if (settings.resumed) {
    restore_state(*settings.resumed, chains_);
  } else {
    begin();
  }
}

// The first window only lets the chains settle, and the last only tunes the
// step size. Before the last, up to three are added while the tuning changes.
void Warmup::advance() {
  const int window = progress_.windows++;
  const int extra = window - static_cast<int>(first_lengths_.size());
  if (extra < 0) {
    const Window done = run_window(first_lengths_[window]);
    if (window > 0) progress_.settled = learn(done);
  } else if (!progress_.settled && !settings_.warmup && extra < 3) {
    const int length = last_length_ << (extra + 1);
    chains_.monitor.expect(static_cast<long>(length) * chains_.size());
    progress_.settled = learn(run_window(length));
  } else {
    if (last_length_ > 0) run_window(last_length_);
    progress_.finished = true;
  }
}

void Warmup::begin() {
  progress_.target_acceptance = settings_.acceptance.value_or(0.8);
  const Key key = chains_.common_key();
  const Vector mode = find_mode(ensemble_, settings_.origin, key);
  chains_.metric =
      Metric(mode, find_curvature(ensemble_, chains_.workers, mode, key));
  chains_.step_size = std::pow(static_cast<double>(mode.size()), -0.25);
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
  Target& target = ensemble_.target(chain);
  if (redraw) target.redraw(chains_.next_key(chain));
  bool valid = false;
  for (int i = 0; i < 3; ++i) {
    valid = chains_.samplers[chain].place(target, x, chains_.next_key(chain));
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

Window Warmup::run_window(int length) {
  progress_.iterations += length;
  return {chains_, length, progress_.target_acceptance};
}

// Retunes everything from a window; tells whether little had to change.
bool Warmup::learn(const Window& window) {
  double& acceptance = progress_.target_acceptance;
  const bool diverging = window.divergent_share > 0.005;
  const double coupling = window.coupling(chains_.metric);
  const bool rebalanced = ensemble_.rebalance(coupling, diverging);
  const bool cautious = diverging && !settings_.acceptance && acceptance < 0.94;
  if (cautious) acceptance = 0.5 * (1.0 + acceptance);
  ensemble_.tune(window.mean.data());
  const double change = chains_.metric.learn(window.draws, window.gradients);
  chains_.workers.for_chains([&](int chain) {
    place(chain, Vector(chains_.samplers[chain].x()), rebalanced);
  });
  return !rebalanced && !cautious && change < 3.0;
}

}  // namespace ogive
