// The integral of a model with sampling weights.
//
// A power of an unbiased estimate is biased, so a weighted pass cannot sample
// its auxiliaries. It keeps them at the points of a lattice rule, shifted for
// each person so that the persons' errors cancel. The density is then a smooth
// function of the parameters alone, and the same in every chain.

#ifndef OGIVE_LIKELIHOOD_FIXED_RULE_H
#define OGIVE_LIKELIHOOD_FIXED_RULE_H

#include <vector>

#include "likelihood/compiled_model.h"
#include "likelihood/hardware.h"

namespace ogive {

// The design of a pass whose replicates are a rule's points.
Design with_rule(Design design, int points);
int rule_replicates(const Design& design, int points);
// Sums the log estimate and its gradient, as the sampling task does.
void run_rule(PersonPass& pass, int chain, int points, const double* parameters,
              double* sums);

// The TaskKind::kRedraw that lays them out, once the sites are fitted.
Task rule_task(const Design& design, int points);

// The gradient of the log density at x, by a far finer rule.
std::vector<double> fine_gradient(const CompiledModel& model,
                                  const People& people, Backend& backend,
                                  const Monitor& monitor, const double* x,
                                  int points);

// The fewest points whose error hardly moves the mode that `origin` leads to.
int choose_points(const CompiledModel& model, const People& people,
                  Hardware& hardware, const Monitor& monitor,
                  const std::vector<double>& origin);

}  // namespace ogive

#endif
