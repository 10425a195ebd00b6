#include "convert_state.h"

#include <cmath>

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

// One matrix from each of some parts, in a list.
template <class Part>
Rcpp::List as_matrices(const std::vector<Part>& parts, Matrix Part::*member) {
  Rcpp::List list(parts.size());
  for (int i = 0; i < list.size(); ++i) {
    const Matrix& matrix = parts[i].*member;
    list[i] =
        Rcpp::NumericMatrix(static_cast<int>(matrix.rows()),
                            static_cast<int>(matrix.cols()), matrix.data());
  }
  return list;
}

// The parts whose two matrices are in these lists.
template <class Part>
std::vector<Part> as_parts(const Rcpp::List& first, const Rcpp::List& second) {
  if (first.size() != second.size()) throw BadState();
  std::vector<Part> parts(first.size());
  for (int i = 0; i < first.size(); ++i) {
    parts[i] = {as_matrix(first[i]), as_matrix(second[i])};
  }
  return parts;
}

Metric as_metric(const Rcpp::List& list) {
  return {{},
          as_vector(list["centre"]),
          as_parts<BlockMap>(list["roots"], list["slopes"]),
          as_parts<Stretch>(list["directions"], list["moves"])};
}

SamplerState read_state(const Rcpp::List& list) {
  SamplerState state;
  state.warmup = {Rcpp::as<int>(list["windows"]), Rcpp::as<int>(list["burnin"]),
                  Rcpp::as<double>(list["adapt_delta"]),
                  Rcpp::as<bool>(list["settled"]),
                  Rcpp::as<bool>(list["warm"])};
  state.step_size = Rcpp::as<double>(list["step_size"]);
  state.long_share = Rcpp::as<double>(list["long_share"]);
  state.refresh_interval = Rcpp::as<int>(list["refresh_interval"]);
  const auto kind = as_transition(Rcpp::as<std::string>(list["transition"]));
  if (!kind) throw BadState();
  state.kind = *kind;
  state.metric = as_metric(list);
  for (const Rcpp::List chain : Rcpp::as<Rcpp::List>(list["chains"])) {
    state.points.push_back({as_vector(chain["position"]),
                            as_vector(chain["gradient"]),
                            as_vector(chain["log_density"])});
    state.uses.push_back(as_count(Rcpp::as<double>(chain["keys_used"])));
  }
  state.ensemble = {
      Rcpp::as<int>(list["replicates"]),
      Rcpp::as<std::vector<double>>(list["tuned_at"]),
      Rcpp::as<std::vector<std::vector<double>>>(list["auxiliaries"])};
  return state;
}

}  // namespace

Matrix as_matrix(const Rcpp::NumericMatrix& numbers) {
  return Matrix::Map(numbers.begin(), numbers.nrow(), numbers.ncol());
}

std::optional<TransitionKind> as_transition(const std::string& name) {
  if (name == "nuts") return TransitionKind::kNuts;
  if (name == "split") return TransitionKind::kSplit;
  return std::nullopt;
}

Rcpp::List as_list(const SamplerState& state) {
  const Metric& metric = state.metric;
  Rcpp::List chains(state.points.size());
  for (int i = 0; i < chains.size(); ++i) {
    const Point& point = state.points[i];
    chains[i] = Rcpp::List::create(
        Named("position") = as_numbers(point.position),
        Named("gradient") = as_numbers(point.gradient),
        Named("log_density") = as_numbers(point.parts),
        Named("keys_used") = static_cast<double>(state.uses[i]));
  }
  return Rcpp::List::create(
      Named("windows") = state.warmup.windows,
      Named("burnin") = state.warmup.iterations,
      Named("adapt_delta") = state.warmup.target_acceptance,
      Named("settled") = state.warmup.settled,
      Named("warm") = state.warmup.finished,
      Named("transition") =
          state.kind == TransitionKind::kSplit ? "split" : "nuts",
      Named("step_size") = state.step_size,
      Named("long_share") = state.long_share,
      Named("refresh_interval") = state.refresh_interval,
      Named("centre") = as_numbers(metric.centre),
      Named("roots") = as_matrices(metric.maps, &BlockMap::root),
      Named("slopes") = as_matrices(metric.maps, &BlockMap::slopes),
      Named("directions") = as_matrices(metric.stretches, &Stretch::directions),
      Named("moves") = as_matrices(metric.stretches, &Stretch::moves),
      Named("chains") = chains, Named("replicates") = state.ensemble.replicates,
      Named("tuned_at") = state.ensemble.tuned_at,
      Named("auxiliaries") = state.ensemble.auxiliaries);
}

SamplerState as_state(SEXP list) {
  if (TYPEOF(list) != VECSXP) throw BadState();
  try {
    return read_state(list);
  } catch (const Rcpp::not_compatible&) {
    throw BadState();
  } catch (const Rcpp::not_a_matrix&) {
    throw BadState();
  } catch (const Rcpp::index_out_of_bounds&) {
    throw BadState();
  }
}

}  // namespace ogive
