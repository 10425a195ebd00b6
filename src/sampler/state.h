// All that is needed to take the chains up again as if they had not stopped.

#ifndef OGIVE_SAMPLER_STATE_H
#define OGIVE_SAMPLER_STATE_H

#include <vector>

#include "sampler/chains.h"

namespace ogive {

struct WarmupProgress {
  int windows = 0;
  int iterations = 0;
  double target_acceptance = 0.0;
  bool settled = true;
  bool finished = false;
};

struct SamplerState {
  WarmupProgress warmup;
  Metric metric;  // its partition follows from the ensemble
  TransitionKind kind = TransitionKind::kNuts;
  double step_size = 0.0;
  double long_share = 0.0;
  int refresh_interval = 1;
  // For each chain.
  std::vector<Point> points;
  std::vector<Key> uses;
  EnsembleState ensemble;
};

SamplerState save_state(Chains& chains, const WarmupProgress& warmup);
// Throws BadState unless the chains can have been in that state.
void restore_state(const SamplerState& state, Chains& chains);

}  // namespace ogive

#endif
