#include "convert_state.h"

#include <cmath>
#include <utility>

using Rcpp::Named;

namespace ogive {
namespace {

template <class Array>
Rcpp::NumericVector as_numbers(const Array& array) {
  return {array.data(), array.data() + array.size()};
}

Vector as_vector(const Rcpp::NumericVector& numbers) {
  return Vector::Map(numbers.begin(), numbers.size());
}

// R has no 64-bit integers, but its doubles hold any count of iterations.
Key as_count(double number) {
  if (!std::isfinite(number) || std::abs(number) > 1e15 || number < 0.0) {
    throw BadState();
  }
  return static_cast<Key>(number);
}

SamplerState read_state(const Rcpp::List& list) {
  SamplerState state;
  state.warmup = {Rcpp::as<int>(list["windows"]), Rcpp::as<int>(list["burnin"]),
                  Rcpp::as<double>(list["adapt_delta"]),
                  Rcpp::as<bool>(list["settled"]),
                  Rcpp::as<bool>(list["warm"])};
  state.step_size = Rcpp::as<double>(list["step_size"]);
  Vector centre = as_vector(list["centre"]);
  const Rcpp::NumericVector root = list["root"];
  const Eigen::Index d = centre.size();
  if (root.size() != d * d) throw BadState();
  state.metric =
      Metric::from_root(std::move(centre), Matrix::Map(root.begin(), d, d));
  for (const Rcpp::List chain : Rcpp::as<Rcpp::List>(list["chains"])) {
    state.points.push_back({as_vector(chain["position"]),
                            as_vector(chain["gradient"]),
                            Rcpp::as<double>(chain["log_density"])});
    state.uses.push_back(as_count(Rcpp::as<double>(chain["keys_used"])));
  }
  state.ensemble = {
      Rcpp::as<int>(list["replicates"]),
      Rcpp::as<std::vector<double>>(list["tuned_at"]),
      Rcpp::as<std::vector<std::vector<double>>>(list["auxiliaries"])};
  return state;
}

}  // namespace

Rcpp::List as_list(const SamplerState& state) {
  Rcpp::List chains(state.points.size());
  for (int i = 0; i < chains.size(); ++i) {
    const Point& point = state.points[i];
    chains[i] = Rcpp::List::create(
        Named("position") = as_numbers(point.position),
        Named("gradient") = as_numbers(point.gradient),
        Named("log_density") = point.log_density,
        Named("keys_used") = static_cast<double>(state.uses[i]));
  }
  return Rcpp::List::create(
      Named("windows") = state.warmup.windows,
      Named("burnin") = state.warmup.iterations,
      Named("adapt_delta") = state.warmup.target_acceptance,
      Named("settled") = state.warmup.settled,
      Named("warm") = state.warmup.finished,
      Named("step_size") = state.step_size,
      Named("centre") = as_numbers(state.metric.centre()),
      Named("root") = as_numbers(state.metric.root()), Named("chains") = chains,
      Named("replicates") = state.ensemble.replicates,
      Named("tuned_at") = state.ensemble.tuned_at,
      Named("auxiliaries") = state.ensemble.auxiliaries);
}

SamplerState as_state(SEXP list) {
  if (TYPEOF(list) != VECSXP) throw BadState();
  try {
    return read_state(list);
  } catch (const Rcpp::not_compatible&) {
    throw BadState();
  } catch (const Rcpp::index_out_of_bounds&) {
    throw BadState();
  }
}

}  // namespace ogive
