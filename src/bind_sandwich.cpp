// R's entry points for the adjustment of draws for a survey's design. All
// coordinates are the sampler's, and every matrix has a column for each point.

#include "convert.h"
#include "job.h"
#include "likelihood/choice.h"
#include "likelihood/sandwich.h"

using Rcpp::Named;

namespace ogive {
namespace {

constexpr Coordinates kCoordinates = Coordinates::kStandardized;

Matrix from_r(const Rcpp::NumericMatrix& x) {
  return Matrix::Map(x.begin(), x.nrow(), x.ncol());
}

Rcpp::NumericMatrix to_r(const Matrix& x) {
  return {static_cast<int>(x.rows()), static_cast<int>(x.cols()), x.data()};
}

}  // namespace
}  // namespace ogive

// What `Sandwich` gives. `persons` is like `input`, but with a row for each
// person, sorted by `cell`. The sampler's rule has `replicates` points, and is
// checked at `probes`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_sandwich(const Rcpp::List& input, const Rcpp::List& persons,
                        const Rcpp::List& hardware, const Rcpp::List& settings,
                        const std::vector<double>& centre,
                        const Rcpp::NumericMatrix& probes) {
  using namespace ogive;
  const Table table = as_table(input);
  const People people = as_people(input);
  const People each = as_people(persons);
  const std::vector<int> cells = from_zero(persons["cell"]);
  const HardwareChoice choice = as_hardware(hardware);
  const auto wanted = as_estimator(Rcpp::as<std::string>(settings["method"]));
  const int points = Rcpp::as<int>(settings["points"]);
  const int replicates = Rcpp::as<int>(settings["replicates"]);
  const Matrix at = from_r(probes);

  struct Parts {
    Matrix prior;
    Matrix data;
    Matrix scores;
    Matrix errors;
    std::vector<Matrix> slopes;
  };
  const Parts parts = run_job([&](Monitor& monitor) {
    Hardware used(choice, 1, monitor);
    Sandwich sandwich(compile_for(wanted, table, kCoordinates, 0),
                      Vector::Map(centre.data(), at.rows()), *used.backend,
                      monitor);
    Parts found;
    found.prior = sandwich.prior_curvature();
    found.data = sandwich.data_curvature(people, points);
    found.scores = sandwich.cell_scores(each, cells, points);
    if (at.cols() > 0)
      found.errors = sandwich.rule_errors(people, replicates, at);
    for (int g = 0; g < table.groups; ++g) {
      found.slopes.push_back(sandwich.slopes(g));
    }
    return found;
  });

  Rcpp::List slopes;
  for (const Matrix& own : parts.slopes) slopes.push_back(to_r(own));
  return Rcpp::List::create(
      Named("prior") = to_r(parts.prior), Named("data") = to_r(parts.data),
      Named("scores") = to_r(parts.scores), Named("slopes") = slopes,
      Named("errors") = to_r(parts.errors));
}
