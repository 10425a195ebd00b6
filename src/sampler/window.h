// A stretch of warm-up iterations, and what the chains showed in it.

#ifndef OGIVE_SAMPLER_WINDOW_H
#define OGIVE_SAMPLER_WINDOW_H

#include "sampler/chains.h"

namespace ogive {

struct Window {
  // Runs the chains, and moves their step size towards the target acceptance.
  Window(Chains& chains, int length, double target_acceptance);

  // How much the auxiliaries hold the point: the variance of a coordinate's
  // mean over auxiliaries, relative to its variance given them, for the worst
  // coordinate. Draws are about 1 + 2 * coupling times as correlated as they
  // would be without auxiliaries.
  double coupling(const Metric& metric) const;

  // Whitened, with a column for each iteration of each chain. The first two are
  // centred within chains.
  Matrix draws;
  Matrix gradients;
  Matrix kicks;
  Vector mean;  // of x
  double divergent_share;
};

}  // namespace ogive

#endif
