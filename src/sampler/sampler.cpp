#include "sampler/sampler.h"

#include <algorithm>
#include <utility>

#include "sampler/chains.h"
#include "sampler/warmup.h"
#include "support/failure.h"

namespace ogive {
namespace {

void draw_once(Chains& chains, int chain, int thin, std::size_t at,
               Draws& draws) {
  const Target& target = chains.ensemble.target(chain);
  for (int skipped = 0; skipped < thin; ++skipped) {
    const Transition transition = chains.iterate(chain, chains.step_size);
    draws.acceptance[at] = transition.acceptance.mean();
    draws.energy[at] = transition.energy;
    draws.depth[at] = std::max(draws.depth[at], transition.depth);
    draws.steps[at] += transition.steps;
    if (transition.divergent) draws.divergent[at] = 1;
    if (transition.refreshed) draws.refreshed[at] = target.refreshed_share();
  }
  const Point& point = chains.walkers[chain].point();
  draws.log_density[at] = point.log_density();
  const std::size_t size = chains.ensemble.report_size();
  std::copy_n(target.report(), size, &draws.parameters[at * size]);
}

class Sampler {
 public:
  Sampler(Chains& chains, const SamplerSettings& settings)
      : chains_(chains), settings_(settings) {}

  Run run() {
    chains_.monitor.expect(static_cast<std::int64_t>(settings_.draws) *
                           settings_.thin * chains_.size());
    try {
      Warmup warmup(chains_, settings_);
      while (!warmup.progress().finished && has_time()) {
        warmup.advance();
        run_.state = save_state(chains_, warmup.progress());
        run_.warmup_seconds += stopwatch_.lap();
      }
      int length = 1;
      while (kept_ < settings_.draws && has_time()) {
        length = run_round(std::min(length, settings_.draws - kept_),
                           warmup.progress());
      }
    } catch (const Cancelled&) {
      resize_draws(kept_);
    } catch (const DeviceFailure& failure) {
      resize_draws(kept_);
      run_.failure = failure.what();
    }
    return std::move(run_);
  }

 private:
  bool has_time() const {
    return !run_.state ||
           run_.warmup_seconds + run_.sampling_seconds < settings_.seconds;
  }

  void resize_draws(int length) {
    run_.draws.resize(static_cast<std::size_t>(length) * chains_.size(),
                      chains_.ensemble.report_size());
  }

  // Adds this many draws to every chain, and returns the next round's length.
  // The clock decides where rounds end, which changes no draw.
  int run_round(int length, const WarmupProgress& warmup) {
    Stopwatch round;
    resize_draws(kept_ + length);
    chains_.workers.for_chains([&](int chain) {
      for (int i = kept_; i < kept_ + length; ++i) {
        const auto at = static_cast<std::size_t>(i) * chains_.size() + chain;
        draw_once(chains_, chain, settings_.thin, at, run_.draws);
      }
    });
    const double drawing = round.lap();
    run_.state = save_state(chains_, warmup);
    kept_ += length;
    run_.sampling_seconds += stopwatch_.lap();

    const double wanted = std::max(1.0, 30.0 * round.lap());
    const double growth = std::min(wanted / drawing, 30.0);
    return static_cast<int>(std::clamp(growth * length, 1.0, 1e6));
  }

  Chains& chains_;
  const SamplerSettings& settings_;
  Stopwatch stopwatch_;
  Run run_;
  int kept_ = 0;
};

}  // namespace

void Draws::resize(std::size_t count, std::size_t dimension) {
  parameters.resize(count * dimension);
  for (auto* array : {&log_density, &acceptance, &energy, &refreshed}) {
    array->resize(count);
  }
  for (auto* array : {&depth, &steps, &divergent}) array->resize(count);
}

Run sample(Ensemble& ensemble, Workers& workers, Monitor& monitor,
           const SamplerSettings& settings) {
  Chains chains(ensemble, workers, monitor, settings.seed, settings.max_depth);
  return Sampler(chains, settings).run();
}

}  // namespace ogive
