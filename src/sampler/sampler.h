// Warm-up and sampling, from an ensemble of targets to draws.

#ifndef OGIVE_SAMPLER_SAMPLER_H
#define OGIVE_SAMPLER_SAMPLER_H

#include <optional>
#include <vector>

#include "sampler/target.h"
#include "support/workers.h"

namespace ogive {

struct SamplerSettings {
  // Without a length, the warm-up goes on until its tuning has settled.
  std::optional<int> warmup;
  int draws = 1000;
  int thin = 1;
  // Without a target, the warm-up raises its own if it meets divergences.
  std::optional<double> acceptance;
  int max_depth = 10;
  Key seed = 0;
  // One for each chain, or none for starts dispersed around the mode.
  std::vector<std::vector<double>> starts;
};

// Each array runs over draws, then chains, then (if any) parameters.
struct Draws {
  std::vector<double> parameters;
  std::vector<double> log_density;  // joint with the auxiliaries
  std::vector<double> acceptance;
  std::vector<double> energy;
  std::vector<double> refreshed;
  // These three cover all iterations since the previous draw.
  std::vector<int> depth;
  std::vector<int> steps;
  std::vector<int> divergent;

  int warmup = 0;
  double step_size = 0.0;
  double target_acceptance = 0.0;
  double warmup_seconds = 0.0;
  double sampling_seconds = 0.0;
};

Draws sample(Ensemble& ensemble, Workers& workers, Monitor& monitor,
             const SamplerSettings& settings);

}  // namespace ogive

#endif
