// Finds the posterior and tunes the chains to it. Nothing is tuned afterwards.

#ifndef OGIVE_SAMPLER_WARMUP_H
#define OGIVE_SAMPLER_WARMUP_H

#include "sampler/sampler.h"
#include "sampler/state.h"
#include "sampler/window.h"

namespace ogive {

// The first window lets the chains settle, under NUTS. The next two correct the
// tuning, and try the split transition; NUTS takes over for good if that needs
// too many steps. Without a set length, one such window does if it changes
// nothing, and up to five run while the tuning changes. The last window only
// tunes the step size.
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
  void retune(const Window& window, bool redraw);
  void take_up(TransitionKind kind);
  bool is_split() const { return chains_.kind == TransitionKind::kSplit; }
  double largest_part() const;
  double paying_steps() const;
  double most_split_steps() const;
  int learning_length(int window) const;
  Window run_window(int length);
  void settle();
  void learn(int window);
  void finish();

  Chains& chains_;
  Ensemble& ensemble_;
  const SamplerSettings& settings_;
  WarmupProgress progress_;
};

}  // namespace ogive

#endif
