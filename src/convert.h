// From R's lists to the core's types. R/model-input.R builds the lists.

#ifndef OGIVE_CONVERT_H
#define OGIVE_CONVERT_H

#include <Rcpp/Lightest>
#include <optional>
#include <string>
#include <vector>

#include "likelihood/hardware.h"
#include "likelihood/tiling.h"
#include "model/coordinates.h"
#include "model/table.h"

namespace ogive {

// R counts from 1, with 0 for none.
std::vector<int> from_zero(SEXP numbers);
// A table without its priors.
Table as_structure(const Rcpp::List& input);
Table as_table(const Rcpp::List& input);
// Points into `input`.
People as_people(const Rcpp::List& input);
HardwareChoice as_hardware(const Rcpp::List& hardware);
// Empty for "auto".
std::optional<Estimator> as_estimator(const std::string& method);
std::string name_of(Estimator estimator);
// "natural", "standardized" or "unconstrained".
Coordinates as_coordinates(const std::string& name);
Rcpp::NumericVector as_seconds(const DeviceSeconds& seconds);
std::vector<std::vector<double>> as_columns(const Rcpp::NumericMatrix& matrix);

template <class T>
std::optional<T> as_optional(SEXP value) {
  if (Rf_isNull(value)) return std::nullopt;
  return Rcpp::as<T>(value);
}

// The key of an R integer seed.
Key as_key(int seed);

}  // namespace ogive

#endif
