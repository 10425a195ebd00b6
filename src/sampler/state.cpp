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
         (state.kind != TransitionKind::kSplit ||
          (state.step_size <= kSplitAngle / kFewestSplitSteps &&
           state.step_size > 1e-6)) &&
         state.long_share >= 0.0 && state.long_share <= 1.0 &&
         state.refresh_interval >= 1 && chains.metric.is_whole() &&
         state.uses.size() == chains.uses.size() &&
         state.points.size() == chains.uses.size() &&
         std::all_of(state.points.begin(), state.points.end(), fits);
}

}  // namespace

SamplerState save_state(Chains& chains, const WarmupProgress& warmup) {
  SamplerState state = {warmup,
                        chains.metric,
                        chains.kind,
                        chains.step_size,
                        chains.long_share,
                        chains.refresh_interval,
                        {},
                        chains.uses,
                        chains.ensemble.save()};
  for (const Walker& walker : chains.walkers) {
    state.points.push_back(walker.point());
  }
  return state;
}

void restore_state(const SamplerState& state, Chains& chains) {
  chains.metric = state.metric;
  chains.metric.partition = Partition(chains.ensemble.roles());
  if (!has_valid_shape(state, chains)) throw BadState();
  chains.kind = state.kind;
  chains.step_size = state.step_size;
  chains.long_share = state.long_share;
  chains.refresh_interval = state.refresh_interval;
  chains.uses = state.uses;
  chains.ensemble.restore(state.ensemble);
  chains.workers.for_chains([&](int chain) {
    if (!chains.walkers[chain].return_to(state.points[chain])) throw BadState();
  });
}

}  // namespace ogive
