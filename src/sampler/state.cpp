#include "sampler/state.h"

#include <algorithm>
#include <cmath>

namespace ogive {
namespace {

bool has_valid_shape(const SamplerState& state, const Chains& chains) {
  const auto d = static_cast<Eigen::Index>(chains.ensemble.start().size());
  const auto fits = [d](const Point& point) {
    return point.position.size() == d && point.gradient.size() == d;
  };
  const WarmupProgress& warmup = state.warmup;
  return warmup.windows >= 0 && warmup.iterations >= 0 &&
         warmup.target_acceptance > 0.0 && warmup.target_acceptance < 1.0 &&
         std::isfinite(state.step_size) && state.step_size > 0.0 &&
         state.metric.centre().size() == d && state.metric.root().rows() == d &&
         state.metric.root().cols() == d &&
         state.uses.size() == chains.uses.size() &&
         state.points.size() == chains.uses.size() &&
         std::all_of(state.points.begin(), state.points.end(), fits);
}

}  // namespace

SamplerState save_state(Chains& chains, const WarmupProgress& warmup) {
  SamplerState state = {warmup, chains.metric, chains.step_size,
                        {},     chains.uses,   chains.ensemble.save()};
  for (const Nuts& sampler : chains.samplers) {
    state.points.push_back(sampler.point());
  }
  return state;
}

void restore_state(const SamplerState& state, Chains& chains) {
  if (!has_valid_shape(state, chains)) throw BadState();
  chains.metric = state.metric;
  chains.step_size = state.step_size;
  chains.uses = state.uses;
  chains.ensemble.restore(state.ensemble);
  chains.workers.for_chains([&](int chain) {
    Target& target = chains.ensemble.target(chain);
    if (!chains.samplers[chain].return_to(target, state.points[chain])) {
      throw BadState();
    }
  });
}

}  // namespace ogive
