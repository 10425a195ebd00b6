// Finds the posterior and tunes the chains to it. Nothing is tuned afterwards.

#ifndef OGIVE_SAMPLER_WARMUP_H
#define OGIVE_SAMPLER_WARMUP_H

#include "sampler/chains.h"
#include "sampler/sampler.h"

namespace ogive {

struct WarmupResult {
  int iterations;
  double target_acceptance;
};

WarmupResult warm_up(Chains& chains, const SamplerSettings& settings);

}  // namespace ogive

#endif
