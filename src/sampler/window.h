// A stretch of warm-up iterations, and what the chains showed in it.

#ifndef OGIVE_SAMPLER_WINDOW_H
#define OGIVE_SAMPLER_WINDOW_H

#include "sampler/chains.h"

namespace ogive {

// The acceptance rate that the step size is tuned to, within limits.
struct StepGoal {
  double acceptance;
  double smallest;
  double largest;
};

struct Window {
  // Runs the chains, and moves their step size towards the goal.
  Window(Chains& chains, int length, const StepGoal& goal);

  // Whitened and centred within chains, with a column for each iteration of
  // each chain.
  Matrix draws;
  Matrix gradients;
  Vector mean;  // of x
  // The same, less the noise that the gradients explain.
  Vector centre;
  double divergent_share;
  // How much the auxiliaries hold the point: the variance of a coordinate's
  // mean over auxiliaries, relative to its variance given them, for the worst
  // coordinate. Draws are about 1 + 2 * coupling times as correlated as they
  // would be without auxiliaries.
  double coupling;
};

}  // namespace ogive

#endif
