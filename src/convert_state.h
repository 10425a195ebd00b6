// The sampler's state as an R list, which is part of a saved fit's format.

#ifndef OGIVE_CONVERT_STATE_H
#define OGIVE_CONVERT_STATE_H

#include <Rcpp/Lightest>

#include "sampler/state.h"

namespace ogive {

Rcpp::List as_list(const SamplerState& state);
// Throws BadState if a field is missing or of another type.
SamplerState as_state(SEXP list);

}  // namespace ogive

#endif
