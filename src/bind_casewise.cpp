// R's entry points for each person's likelihood and latent responses.

#include "convert.h"
#include "job.h"
#include "likelihood/casewise.h"
#include "likelihood/choice.h"
#include "likelihood/propagation.h"

// `points` has a column for each draw, and `numbers` keys their random numbers.
// The result has a column for each too, laid out as Casewise::evaluate() says.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_casewise(const Rcpp::List& input,
                                 const Rcpp::List& hardware,
                                 const Rcpp::List& settings,
                                 const Rcpp::NumericMatrix& points,
                                 const std::vector<int>& numbers) {
  using namespace ogive;
  const Table table = as_table(input);
  const People people = as_people(input);
  const HardwareChoice choice = as_hardware(hardware);
  const CasewiseSettings wanted = {Rcpp::as<int>(settings["samples"]),
                                   Rcpp::as<bool>(settings["responses"]),
                                   Rcpp::as<bool>(settings["common"])};
  const auto anchor = Rcpp::as<std::vector<double>>(settings["anchor"]);
  const Key seed = as_key(Rcpp::as<int>(settings["seed"]));
  const auto xs = as_columns(points);
  std::vector<Key> keys;
  keys.reserve(numbers.size());
  for (const int number : numbers) keys.push_back(subkey(seed, number));
  const int rows = wanted.responses ? 1 + 2 * table.items() : 1;
  Rcpp::NumericMatrix result(people.size * rows, points.ncol());
  double* to = result.begin();

  run_job([&](Monitor& monitor) {
    Hardware used(choice, 1, monitor);
    Casewise casewise(compile_for_integrals(table, Coordinates::kNatural),
                      people, *used.backend, wanted, anchor.data(),
                      static_cast<int>(xs.size()));
    casewise.evaluate(xs, keys, monitor, to);
  });
  return result;
}

// Whether cpp_propagate() can serve a model.
// [[Rcpp::export(rng = false)]]
bool cpp_can_propagate(const Rcpp::List& input) {
  using namespace ogive;
  return suits_propagation(
      compile_for_integrals(as_table(input), Coordinates::kNatural).design());
}

// The matrix of Propagation::log_likelihoods().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_propagate(const Rcpp::List& input,
                                  const Rcpp::List& hardware,
                                  const std::vector<double>& anchor,
                                  const Rcpp::NumericMatrix& points) {
  using namespace ogive;
  const Table table = as_table(input);
  const People people = as_people(input);
  const HardwareChoice choice = as_hardware(hardware);
  const int draws = points.ncol();
  Rcpp::NumericMatrix result = Rcpp::no_init(draws, people.size);
  const double* from = points.begin();
  double* to = result.begin();
  run_job([&](Monitor& monitor) {
    Propagation(compile_for_integrals(table, Coordinates::kNatural), people,
                choice, anchor.data(), monitor)
        .log_likelihoods(from, draws, to);
  });
  return result;
}
