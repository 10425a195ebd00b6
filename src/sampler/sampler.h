// Warm-up and sampling, from an ensemble of targets to draws.

#ifndef OGIVE_SAMPLER_SAMPLER_H
#define OGIVE_SAMPLER_SAMPLER_H

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "sampler/state.h"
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
  // Without one, the warm-up chooses.
  std::optional<TransitionKind> transition;
  Key seed = 0;
  // How many of each chain's keys an earlier warm-up and its draws have taken.
  Key keys_used = 0;
  // A valid point, from which the warm-up climbs to its mode.
  std::vector<double> origin;
  // One for each chain, or none for starts dispersed around the mode.
  std::vector<std::vector<double>> starts;
  // Where an earlier run with these settings ended; `draws` are then added.
  std::optional<SamplerState> resumed;
  // After this long the run ends at its next saved state.
  double seconds = HUGE_VAL;
};

// Each array runs over parameters (if any), then chains, then draws.
struct Draws {
  void resize(std::size_t count, std::size_t dimension);

  std::vector<double> parameters;
  std::vector<double> log_density;  // joint with the auxiliaries
  std::vector<double> acceptance;
  std::vector<double> energy;
  // These four cover all iterations since the previous draw.
  std::vector<double> refreshed;  // the share in the last refresh, if any
  std::vector<int> depth;
  std::vector<int> steps;
  std::vector<int> divergent;
};

struct Run {
  Draws draws;
  // After the last of these draws. A run that is cancelled early has none.
  std::optional<SamplerState> state;
  std::string failure;  // of a device, if one ended the run
  double warmup_seconds = 0.0;
  double sampling_seconds = 0.0;
};

// The state is saved after each window of the warm-up, and about every second
// after it. A run that is cancelled, or whose device fails, returns what it had
// then.
Run sample(Ensemble& ensemble, Workers& workers, Monitor& monitor,
           const SamplerSettings& settings);

}  // namespace ogive

#endif
