// Finds the posterior and tunes the chains to it. Nothing is tuned afterwards.

#ifndef OGIVE_SAMPLER_WARMUP_H
#define OGIVE_SAMPLER_WARMUP_H

#include "sampler/sampler.h"
#include "sampler/state.h"
#include "sampler/window.h"

namespace ogive {

class Warmup {
 public:
  // Takes up the settings' saved state, or else places the chains.
  Warmup(Chains& chains, const SamplerSettings& settings);

  // Runs the next window. The warm-up must not have finished.
  void advance();
  const WarmupProgress& progress() const { return progress_; }

 private:
  void begin();
  void place(int chain, const Vector& x, bool redraw);
  Window run_window(int length);
  bool learn(const Window& window);

  Chains& chains_;
  Ensemble& ensemble_;
  const SamplerSettings& settings_;
  // The windows that every warm-up of this length has.
  std::vector<int> first_lengths_;
  int last_length_;
  WarmupProgress progress_;
};

}  // namespace ogive

#endif
