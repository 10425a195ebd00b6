// The sampler's state as an R list, which is part of a saved fit's format.

#ifndef OGIVE_CONVERT_STATE_H
#define OGIVE_CONVERT_STATE_H

#include <Rcpp/Lightest>

#include "sampler/state.h"

namespace ogive {

// Empty for any other name, such as "auto".
std::optional<TransitionKind> as_transition(const std::string& name);

Matrix as_matrix(const Rcpp::NumericMatrix& numbers);

Rcpp::List as_list(const SamplerState& state);
// Throws BadState if a field is missing or of another type.
SamplerState as_state(SEXP list);

}  // namespace ogive

#endif
