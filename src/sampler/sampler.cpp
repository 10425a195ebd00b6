#include "sampler/sampler.h"

#include <algorithm>

#include "sampler/chains.h"
#include "sampler/warmup.h"

namespace ogive {
namespace {

void draw_chain(Chains& chains, int chain, const SamplerSettings& settings,
                Draws& draws) {
  const Target& target = chains.ensemble.target(chain);
  const Nuts& sampler = chains.samplers[chain];
  const std::size_t count = draws.energy.size();
  for (int i = 0; i < settings.draws; ++i) {
    const std::size_t at = static_cast<std::size_t>(chain) * settings.draws + i;
    for (int skipped = 0; skipped < settings.thin; ++skipped) {
      const Transition transition = chains.iterate(chain, chains.step_size);
      draws.acceptance[at] = transition.acceptance;
      draws.energy[at] = transition.energy;
      draws.depth[at] = std::max(draws.depth[at], transition.depth);
      draws.steps[at] += transition.steps;
      if (transition.divergent) draws.divergent[at] = 1;
    }
    draws.log_density[at] = sampler.point().log_density;
    draws.refreshed[at] = target.refreshed_share();
    for (Eigen::Index j = 0; j < sampler.x().size(); ++j) {
      draws.parameters[at + j * count] = target.report()[j];
    }
  }
}

}  // namespace

Draws sample(Ensemble& ensemble, Workers& workers, Monitor& monitor,
             const SamplerSettings& settings) {
  Stopwatch stopwatch;
  Chains chains(ensemble, workers, monitor, settings.seed, settings.max_depth);
  const std::size_t count =
      static_cast<std::size_t>(chains.size()) * settings.draws;
  Draws draws;
  draws.parameters.resize(count * ensemble.start().size());
  for (auto* array : {&draws.log_density, &draws.acceptance, &draws.energy,
                      &draws.refreshed}) {
    array->resize(count);
  }
  for (auto* array : {&draws.depth, &draws.steps, &draws.divergent}) {
    array->resize(count);
  }
  monitor.expect(static_cast<long>(count) * settings.thin);

  const WarmupResult warmup = warm_up(chains, settings);
  draws.warmup = warmup.iterations;
  draws.target_acceptance = warmup.target_acceptance;
  draws.step_size = chains.step_size;
  draws.warmup_seconds = stopwatch.lap();

  workers.for_chains(
      [&](int chain) { draw_chain(chains, chain, settings, draws); });
  draws.sampling_seconds = stopwatch.lap();
  return draws;
}

}  // namespace ogive
