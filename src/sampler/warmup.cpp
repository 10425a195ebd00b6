#include "sampler/warmup.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "sampler/mode.h"
#include "sampler/window.h"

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

class Warmup {
 public:
  Warmup(Chains& chains, const SamplerSettings& settings)
      : chains_(chains),
        ensemble_(chains.ensemble),
        settings_(settings),
        acceptance_(settings.acceptance.value_or(0.8)) {}

  WarmupResult run() {
    const int planned = settings_.warmup.value_or(250);
    chains_.monitor.expect(static_cast<long>(planned) * chains_.size());
    begin();
    // The first window only lets the chains settle, and the last only tunes the
    // step size. Too short a warm-up keeps the curvature at the mode.
    bool settled = true;
    if (planned >= 100) {
      run_window(planned / 10);
      learn(run_window(planned / 5));
      settled = learn(run_window(2 * planned / 5));
    }
    const int last = planned - iterations_;
    int length = last;
    for (int extra = 0; !settled && !settings_.warmup && extra < 3; ++extra) {
      length *= 2;
      chains_.monitor.expect(static_cast<long>(length) * chains_.size());
      settled = learn(run_window(length));
    }
    if (last > 0) run_window(last);
    return {iterations_, acceptance_};
  }

 private:
  void begin() {
    const Key key = chains_.common_key();
    const Vector mode = find_mode(ensemble_, key);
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
  void place(int chain, const Vector& x, bool redraw) {
    Target& target = ensemble_.target(chain);
    if (redraw) target.redraw(chains_.next_key(chain));
    bool valid = false;
    for (int i = 0; i < 3; ++i) {
      valid = chains_.samplers[chain].place(target, x, chains_.next_key(chain));
    }
    if (!valid)
      throw std::domain_error(
          "A chain's start has no posterior density. Check that `inits` has "
          "positive definite covariances and increasing thresholds, or leave "
          "it out.");
  }

  Window run_window(int length) {
    iterations_ += length;
    return {chains_, length, acceptance_};
  }

  // Retunes everything from a window; tells whether little had to change.
  bool learn(const Window& window) {
    const bool diverging = window.divergent_share > 0.005;
    const double coupling = window.coupling(chains_.metric);
    const bool rebalanced = ensemble_.rebalance(coupling, diverging);
    const bool cautious =
        diverging && !settings_.acceptance && acceptance_ < 0.94;
    if (cautious) acceptance_ = 0.5 * (1.0 + acceptance_);
    ensemble_.tune(window.mean.data());
    const double change = chains_.metric.learn(window.draws, window.gradients);
    chains_.workers.for_chains([&](int chain) {
      place(chain, Vector(chains_.samplers[chain].x()), rebalanced);
    });
    return !rebalanced && !cautious && change < 3.0;
  }

  Chains& chains_;
  Ensemble& ensemble_;
  const SamplerSettings& settings_;
  double acceptance_;
  int iterations_ = 0;
};

}  // namespace

WarmupResult warm_up(Chains& chains, const SamplerSettings& settings) {
  return Warmup(chains, settings).run();
}

}  // namespace ogive
