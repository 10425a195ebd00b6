// The choice of estimator and of its replicates. It rests on the model and on
// warm-up statistics, never on a clock, so that a seed fixes the draws.

#ifndef OGIVE_LIKELIHOOD_CHOICE_H
#define OGIVE_LIKELIHOOD_CHOICE_H

#include <optional>

#include "likelihood/compiled_model.h"

namespace ogive {

// Compiles the model for the wanted estimator, or else for the better one.
// Throws std::invalid_argument if the wanted one cannot express it.
// `fixed_rule`: the auxiliaries will not be sampled, as in fixed_rule.h.
CompiledModel compile_for(std::optional<Estimator> wanted, const Table& table,
                          Coordinates coordinates, int persons,
                          bool fixed_rule = false);

// The same for integrals at given parameters, where the sites can follow them.
CompiledModel compile_for_integrals(const Table& table,
                                    Coordinates coordinates);

// How many replicates to start the warm-up with.
int first_replicates(const Design& design);

// How many to go on with, given what the warm-up saw with the current number.
int choose_replicates(int current, double coupling, bool diverging);

}  // namespace ogive

#endif
